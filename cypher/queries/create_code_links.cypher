// Each link has a code node of its own. Shared, it would be a shortcut between two of the graph's nodes.
UNWIND $links AS row
MATCH (node) WHERE id(node) = row.node
CREATE (code:EhrCode)-[link:MAPS_TO]->(node)
SET code = row.code, link = row.link
