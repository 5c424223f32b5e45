"""The first start, and importing lessons at any time."""
