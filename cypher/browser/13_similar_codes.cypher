// The codes nearest to one in D2D, with the stays that have both
MATCH (:PsevResult {curie: $code})-[near:D2D]->(other:PsevResult)
RETURN near.rank AS rank, other.curie AS code, other.name AS description, near.score AS similarity,
  near.stays AS stays, near.relative_risk AS relative_risk
ORDER BY rank
