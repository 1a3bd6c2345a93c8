// A node that somebody has joined to the graph by hand stays.
UNWIND $nodes AS node_id
MATCH (node) WHERE id(node) = node_id AND NOT (node)--(:!EhrCode)
OPTIONAL MATCH (code:EhrCode)-[link]->(node)
DETACH DELETE node
WITH code WHERE code IS NOT NULL AND NOT (code)--()
DELETE code
