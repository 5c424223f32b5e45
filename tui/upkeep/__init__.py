"""Upkeep in the workbench."""
