"""The codes with which programs colour their output."""

import re

_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


def without_colour(text: str) -> str:
    """Also without the codes that move a cursor. Do this before masking: a code hides a token's start."""
    return _CODE.sub("", text) if "\x1b" in text else text
