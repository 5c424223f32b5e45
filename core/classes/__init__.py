"""Founding and changing classes, their measures and their recurrences."""
