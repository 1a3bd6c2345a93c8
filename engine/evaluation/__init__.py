"""How well a ranking recovers edges, and the controls that it has to beat."""
