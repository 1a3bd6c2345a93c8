// A row per node and type, not per edge: rows are what the driver is slow at.
UNWIND $nodes AS source_id
MATCH (source)-[edge]->(target) WHERE id(source) = source_id
WITH source_id, type(edge) AS type, collect(id(target)) AS targets
RETURN type, collect(source_id), collect(targets)
