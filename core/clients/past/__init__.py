"""Past conversations of all clients: one reader for whatever looks back."""
