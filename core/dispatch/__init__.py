"""The hook process. What loads on every tool call imports little, even of the standard library."""
