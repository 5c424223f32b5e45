"""Putting the hook into the client's settings, taking it out, and seeing how it stands."""
