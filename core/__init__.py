"""The workspace and the rules of the loop. Nothing here knows a front end."""
