// Search the nodes' names
CALL db.index.fulltext.queryNodes('names', $text) YIELD node
RETURN node.curie AS id, node.name AS name, labels(node)[0] AS type LIMIT 25
