"""Recording measures, noticing recurrences, and merging or retiring classes."""
