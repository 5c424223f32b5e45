"""Widgets that know nothing of lessons or classes."""
