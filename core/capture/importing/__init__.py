"""Bringing lessons that were written down elsewhere into an inbox."""
