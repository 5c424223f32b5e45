"""The claims in an answer, Russian or English."""
