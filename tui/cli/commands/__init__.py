"""One module a command, each with a `command`. A trailing underscore keeps a name off Python's keywords."""
