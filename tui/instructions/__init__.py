"""The Instructions page: the rules that agents always load."""
