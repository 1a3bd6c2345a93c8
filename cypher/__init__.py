"""All of Neo4j: the graph store, and every query as a `.cypher` file."""
