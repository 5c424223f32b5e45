"""What an agent did, reduced to what a verdict needs."""
