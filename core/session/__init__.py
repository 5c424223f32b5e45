"""What the hook knows during one call: the cached catalog, the project and the agent's memory."""
