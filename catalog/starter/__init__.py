"""General classes with tested triggers, for a catalog that has none yet."""
