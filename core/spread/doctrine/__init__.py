"""Written rules: where each surfaces, who has reviewed it, and which projects are told of it."""
