"""From past calls to ranked findings, with no model and no list of any tool's errors."""
