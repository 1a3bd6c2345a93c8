// The drugs that treat a disease, and which of its genes they bind
MATCH treats = (drug:Compound)-[:TREATS_CtD]-(disease:Disease {name: $disease})
OPTIONAL MATCH binds = (drug)-[:BINDS_CbG]-(:Gene)-[:ASSOCIATES_DaG]-(disease)
RETURN treats, binds LIMIT 40
