"""A language model's second opinion on lessons."""
