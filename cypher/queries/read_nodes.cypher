// id() is deprecated, but its integers cross the wire several times as fast as elementId()'s strings.
MATCH (node) WHERE none(label IN labels(node) WHERE label IN $own_labels)
WITH id(node) / 10000 AS batch, node
RETURN batch, collect([
  id(node), labels(node), toStringOrNull(node.curie), toStringOrNull(node.identifier), toStringOrNull(node.name)
])
