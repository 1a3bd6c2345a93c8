UNWIND $nodes AS properties
CREATE (node:$($label))
SET node = properties
RETURN collect(id(node))
