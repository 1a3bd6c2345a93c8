UNWIND $links AS row
MATCH (code:EhrCode {curie: row.code})-[link:MAPS_TO {route: row.route}]->(node)
WHERE id(node) = row.node AND coalesce(link.outcome, '') = row.outcome
DELETE link
WITH code WHERE NOT (code)--()
DELETE code
