"""Finding the mistakes that agents keep making, in the transcripts on disk."""
