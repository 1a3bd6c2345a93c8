MATCH (part:PsevBaseline) WHERE part.revision <> $revision
DELETE part
