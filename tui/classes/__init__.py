"""The Catalog page, the class picker and the class editor."""
