// The diseases most like one
MATCH (:PsevResult {type: 'Disease', name: $disease})-[similar:SIMILAR]->(other:PsevResult)
RETURN similar.rank AS rank, other.name AS disease, other.type AS type, similar.score AS similarity
ORDER BY rank
