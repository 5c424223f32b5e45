"""The one error that is meant for users."""


class Refusal(Exception):
    """Something was not done. The message names the cause and, where there is one, the way out."""
