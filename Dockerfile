FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/psev && /opt/psev/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[cluster]"

FROM python:3.11-slim
COPY --from=build /opt/psev /opt/psev
# New volumes take these owners. The cache is open to whichever user Compose names.
RUN useradd --uid 1000 --create-home psev \
    && install -d -o psev -m 700 /workspace /sources \
    && install -d -m 1777 /cache
ENV PATH=/opt/psev/bin:$PATH PSEV_SOURCES=/sources NUMBA_CACHE_DIR=/cache
USER psev
WORKDIR /workspace
CMD ["psev", "--help"]
