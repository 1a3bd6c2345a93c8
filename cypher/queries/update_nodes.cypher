UNWIND $nodes AS row
MATCH (node) WHERE id(node) = row.id
REMOVE node:$(row.old_label)
SET node:$(row.label), node += row.properties
