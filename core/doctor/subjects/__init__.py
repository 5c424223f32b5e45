"""One module a subject, each with `diagnoses(workspace)`. `doctor` runs them all."""
