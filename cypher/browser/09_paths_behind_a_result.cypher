// The paths behind a disease's best results that have no edge to it
MATCH (query:PsevResult {type: 'Disease', name: $disease})-[top:TOP {links: []}]->(item:PsevResult)
WHERE item.type IN ['Gene', 'Compound', 'Pathway']
WITH query, item ORDER BY top.score DESC LIMIT 3
MATCH (disease:Disease {curie: query.curie}), (target:Gene|Compound|Pathway {curie: item.curie})
CALL (disease, target) {
  MATCH path = allShortestPaths((disease)-[*..4]-(target))
  RETURN path ORDER BY reduce(odds = 1.0, node IN nodes(path) | odds * COUNT { (node)--() }) LIMIT 3
}
RETURN path
