// The codes behind an entry point
MATCH (code:EhrCode)-[link:MAPS_TO]->(:Disease {name: $disease})
RETURN code.curie AS code, code.name AS description, code.patients AS patients, link.route AS route
ORDER BY patients DESC
