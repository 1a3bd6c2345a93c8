OPTIONAL MATCH (state:PsevState)
RETURN properties(state) AS state, EXISTS { MATCH (any) WHERE NOT any:PsevState } AS has_nodes
