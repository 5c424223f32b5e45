"""Dialogs for measures, recurrences and the life of a class."""
