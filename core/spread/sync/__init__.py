"""Sharing the references with a team, through their git remote."""
