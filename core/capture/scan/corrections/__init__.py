"""Corrections that the person keeps typing."""
