MERGE (part:PsevBaseline {revision: $revision, number: $number})
SET part.data = $data
