// The genes that two diseases share
MATCH path = (:Disease {name: $disease})-[:ASSOCIATES_DaG]-(:Gene)-[:ASSOCIATES_DaG]-(:Disease {name: $other})
RETURN path LIMIT 25
