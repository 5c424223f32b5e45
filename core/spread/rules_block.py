"""The block that lessonloop writes into an instruction file. All else in that file is the user's."""

import re

from lessonloop.catalog.errors import Refusal

BEGIN = "<!-- lessonloop: rewritten from the rules marked L1, down to the closing comment -->"
END = "<!-- /lessonloop -->"
_OPENING = "^<!-- lessonloop: "
# An opening comment that has lost its closing one starts no block: what follows it may be the user's.
OUR_BLOCK = re.compile(rf"{_OPENING}(?:(?!{_OPENING}).)*?^{END}[ \t]*\n?", re.MULTILINE | re.DOTALL)


def require_users_line(text: str, line: int) -> None:
    """A change to a line of our block would last only until the block is next written."""
    found = OUR_BLOCK.search(text)
    if found and 0 < line - text.count("\n", 0, found.start()) <= len(found[0].splitlines()):
        raise Refusal("lessonloop writes that line from a rule of the doctrine. Change or move that rule.")
