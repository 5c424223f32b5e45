"""The queue that arms classes and dates their measures."""
