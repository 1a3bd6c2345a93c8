"""Everything that is written in Cypher."""
