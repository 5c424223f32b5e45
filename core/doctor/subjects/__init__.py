"""One module a subject, each with `findings(workspace)`. `doctor` runs them all."""
