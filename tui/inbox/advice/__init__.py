"""The second opinion in the workbench."""
