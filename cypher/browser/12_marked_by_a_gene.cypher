// The entry points that have a gene among their top ones
MATCH (query:PsevResult)-[top:TOP]->(:PsevResult {type: 'Gene', name: $gene})
RETURN query.name AS entry_point, query.type AS type, top.rank AS rank, top.score AS z, top.links AS links
ORDER BY z DESC
