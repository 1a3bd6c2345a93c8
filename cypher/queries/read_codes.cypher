MATCH (code:EhrCode)-[link:MAPS_TO]->(node)
RETURN toStringOrNull(code.curie), toStringOrNull(code.name), toIntegerOrNull(code.patients), id(node),
  toStringOrNull(link.route), toStringOrNull(link.outcome)
