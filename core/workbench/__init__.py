"""What the workbench reads and offers, with no widget in it."""
