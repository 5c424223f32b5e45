"""Drafts of a class's machine block, read from its Russian or English prose. A person confirms each."""
