// Genes not yet linked to a disease, with how much of each score is popularity and how much is this disease
MATCH (:PsevResult {type: 'Disease', name: $disease})-[candidate:CANDIDATE]->(gene:PsevResult)
RETURN candidate.rank AS rank, gene.name AS gene, candidate.score AS score, candidate.popularity AS popularity,
  candidate.specific AS specific, candidate.related AS related, candidate.run AS run
ORDER BY rank
