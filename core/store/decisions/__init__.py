"""Changes to several files and git that are logged first, so that they can be finished or undone."""
