"""What an agent did, as far as its transcript, git and the disk show it."""
