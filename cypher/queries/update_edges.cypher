UNWIND $edges AS row
MATCH (source)-[edge:`<type>`]->(target) WHERE id(source) = row[0] AND id(target) = row[1]
SET edge += row[2]
