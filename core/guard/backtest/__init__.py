"""Replaying past calls through the real evaluator, to see how often triggers would speak."""
