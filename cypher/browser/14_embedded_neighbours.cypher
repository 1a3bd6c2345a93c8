// The diseases nearest to one in D2D, and its nearest genes in DAG2D
MATCH (:PsevResult {type: 'Disease', name: $disease})-[near:D2D|DAG2D]->(other:PsevResult)
RETURN type(near) AS space, near.rank AS rank, other.name AS name, other.type AS type, near.score AS similarity,
  near.relative_risk AS relative_risk, near.links AS links
ORDER BY space, rank
