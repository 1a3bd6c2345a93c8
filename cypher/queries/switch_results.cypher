// One transaction, so that nobody sees two runs' results or none.
CALL () { MATCH (old:PsevResult) REMOVE old:PsevResult SET old:PsevDiscarded }
CALL () { MATCH (new:PsevDraft) REMOVE new:PsevDraft SET new:PsevResult }
