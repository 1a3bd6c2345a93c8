MATCH (code:EhrCode) WHERE code.curie IN $codes
DETACH DELETE code
