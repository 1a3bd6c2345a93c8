UNWIND $edges AS row
MATCH (source) WHERE id(source) = row[0]
CALL (source, row) {
  MATCH (source)-[edge:`<type>`]->(target) WHERE id(target) IN row[1]
  RETURN collect(edge) AS edges
}
FOREACH (edge IN edges | DELETE edge)
