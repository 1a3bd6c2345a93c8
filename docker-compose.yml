# Neo4j, a first build, nightly recomputes, and the API. See docs/neo4j.md.

x-psev: &psev
  # The service `build` makes this image. On a machine with no network, `docker load` brings it.
  image: psev:local
  pull_policy: never
  user: ${PSEV_USER:-1000:1000}
  volumes:
    - ${PSEV_WORKSPACE:-workspace}:/workspace
    - ${PSEV_SOURCES:-sources}:/sources
    - cache:/cache
  init: true

x-neo4j: &neo4j
  PSEV_NEO4J_URI: bolt://neo4j:7687
  PSEV_NEO4J_PASSWORD: ${PSEV_NEO4J_PASSWORD}

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${PSEV_NEO4J_PASSWORD:?set it to a password of 8 or more characters with no slash}
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=-, "http://127.0.0.1:7474"]
      interval: 5s
      retries: 60

  build:
    <<: *psev
    build: .
    # An empty workspace gets the demo. One with a run is left to `recompute`, so a bad extract cannot keep the API down.
    command:
      - sh
      - -c
      - >-
        if [ ! -f psev.toml ]; then psev demo --no-serve --workspace .;
        elif [ ! -f .psev/runs/CURRENT ]; then psev recompute; fi
    environment: *neo4j
    depends_on:
      neo4j:
        condition: service_healthy

  recompute:
    <<: *psev
    restart: unless-stopped
    command: [psev, recompute, --schedule, "${PSEV_SCHEDULE:-30 2 * * *}"]
    environment:
      <<: *neo4j
      TZ: ${TZ:-UTC}
    depends_on:
      build:
        condition: service_completed_successfully

  # It answers from the workspace, and needs Neo4j only for POST /v1/runs.
  api:
    <<: *psev
    restart: unless-stopped
    command: [psev, serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *neo4j
      PSEV_READER_KEY: ${PSEV_READER_KEY:?set it to a long random text}
      PSEV_ANALYST_KEY: ${PSEV_ANALYST_KEY:-}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      build:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 30s

volumes:
  cache:
  neo4j:
  sources:
  workspace:
