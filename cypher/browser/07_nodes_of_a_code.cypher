// Where a code leads
MATCH path = (:EhrCode {curie: $code})-[:MAPS_TO]->()
RETURN path
