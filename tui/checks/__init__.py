"""Trusting checks, and accepting the blocks that came by sync."""
