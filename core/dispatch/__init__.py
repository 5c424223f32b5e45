"""The hook's dispatcher and its jobs. What loads on every tool call imports very little."""
