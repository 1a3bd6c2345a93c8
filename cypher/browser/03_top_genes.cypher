// A disease's top genes, beside what the graph already knew
MATCH (:PsevResult {type: 'Disease', name: $disease})-[top:TOP]->(gene:PsevResult {type: 'Gene'})
RETURN top.rank AS rank, gene.name AS gene, top.score AS z, top.rank_without_patients AS rank_without_patients,
  top.links AS links, top.run AS run
ORDER BY rank
