"""Past conversations of agents, as records in no client's dialect."""
