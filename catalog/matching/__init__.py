"""Suggested classes for a lesson, typo-tolerant search, and near-duplicates."""
