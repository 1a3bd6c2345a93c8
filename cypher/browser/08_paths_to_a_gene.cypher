// The shortest paths from a disease to a gene, apart from a direct edge, those that avoid hubs first
MATCH (disease:Disease {name: $disease}), (gene:Gene {name: $gene})
MATCH path = (disease)--(between)--(gene)
RETURN path ORDER BY COUNT { (between)--() } LIMIT 10
