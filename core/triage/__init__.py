"""Sorting lessons into the four buckets: what helps to choose, what each writes, and undo."""
