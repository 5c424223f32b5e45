"""Whether measures hold, computed from the files."""
