"""The REST interface. It holds no logic of its own: each route calls one method of the workspace."""
