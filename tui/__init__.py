"""All that a person types at: the Textual screens and the command line."""
