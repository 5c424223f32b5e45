"""The user's real L1: the rules in the files that agents always load, and whether they still work."""
