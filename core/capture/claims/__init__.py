"""What an agent says that it did, against what its tools returned."""
