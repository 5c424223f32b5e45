"""Showing through the real hook command that a trigger fires on its examples and on no near miss."""
