CALL () {
  MATCH (:PsevDraft|PsevDiscarded)-[result]->() WITH result LIMIT $most
  DELETE result
  RETURN count(*) AS results
}
CALL (results) {
  MATCH (node:PsevDraft|PsevDiscarded) WHERE results = 0 WITH node LIMIT $most
  DETACH DELETE node
  RETURN count(*) AS nodes
}
RETURN results + nodes
