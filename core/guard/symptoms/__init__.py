"""Telling from past conversations whether a mistake happened, and so whether its measure held."""
