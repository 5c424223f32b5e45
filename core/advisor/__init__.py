"""Running the user's language model, and reading its answers as untrusted text."""
