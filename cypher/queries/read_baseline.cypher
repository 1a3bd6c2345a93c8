MATCH (part:PsevBaseline {revision: $revision})
RETURN part.data ORDER BY part.number
