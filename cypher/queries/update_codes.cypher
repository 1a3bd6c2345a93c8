UNWIND $codes AS properties
MATCH (code:EhrCode {curie: properties.curie})
SET code += properties
