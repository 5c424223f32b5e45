"""The work that nobody should have to remember: what is due, how it went, and its scheduler entry."""
