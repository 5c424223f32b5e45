"""A project's inbox: reading it item by item, appending to it, ticking it."""
