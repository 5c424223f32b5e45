"""The ground floor: paths, files, processes and masking. It knows nothing of lessons or classes."""
