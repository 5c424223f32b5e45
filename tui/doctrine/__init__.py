"""The Doctrine page and its dialogs."""
