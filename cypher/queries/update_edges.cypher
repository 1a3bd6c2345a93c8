UNWIND $edges AS row
MATCH (source) WHERE id(source) = row[0]
MATCH (target) WHERE id(target) = row[1]
CALL (source, target, row) {
  MATCH (source)-[edge:`<type>`]->(target)
  SET edge += row[2]
}
