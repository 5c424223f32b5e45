"""What is kept on disk and in git: the workspace, its inboxes and journals, and the decision log."""
