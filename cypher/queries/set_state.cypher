MERGE (state:PsevState)
SET state += $state
