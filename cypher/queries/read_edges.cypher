// A row per node and type, not per edge: rows are what the driver is slow at.
// Here and elsewhere, a subquery keeps the planner from scanning all edges once for each row.
UNWIND $nodes AS source_id
MATCH (source) WHERE id(source) = source_id
CALL (source) {
  MATCH (source)-[edge]->(target)
  RETURN type(edge) AS type, collect(id(target)) AS targets
}
RETURN type, collect(source_id), collect(targets)
