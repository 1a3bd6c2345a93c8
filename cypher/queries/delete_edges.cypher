UNWIND $edges AS row
MATCH (source) WHERE id(source) = row[0]
UNWIND row[1] AS target_id
MATCH (target) WHERE id(target) = target_id
MATCH (source)-[edge:`<type>`]->(target)
DELETE edge
