// The lab-marker networks of cases, with the graph nodes that each measurement stands for
OPTIONAL MATCH edge = (measurement:PsevResult {type: 'Measurement'})-[:PREDICTS {network: 'cases'}]-(:PsevResult)
OPTIONAL MATCH meaning = (measurement)-[:STANDS_FOR]->(:PsevResult)
RETURN edge, meaning
LIMIT 1000
