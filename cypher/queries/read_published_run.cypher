MATCH (result:PsevResult)
RETURN result.run LIMIT 1
