// A disease's top nodes of every type
MATCH path = (:PsevResult {type: 'Disease', name: $disease})-[top:TOP]->(:PsevResult)
WHERE top.rank <= 3
RETURN path
