// A disease's neighbourhood: up to eight edges of each type
MATCH path = (:Disease {name: $disease})-[edge]-(:!EhrCode)
WITH type(edge) AS type, collect(path)[..8] AS paths
UNWIND paths AS path
RETURN path
