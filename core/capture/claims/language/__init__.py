"""Finding the claims in an answer, in Russian and English."""
