"""A rule's sentences, with what each quotes set apart from its words."""

import re
from typing import NamedTuple

QUOTE = r"⟦\d+⟧"
"""A regex for what stands in the place of a code span."""

_LONGEST_SENTENCE = 1500
_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)")
_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\bсм)(?<!\bнапр)[.!?;][*_)]{0,3}\s+| \| ", re.I
)


class Sentence(NamedTuple):
    written: str
    words: str
    """In lower case, without emphasis, and with `⟦0⟧`, `⟦1⟧`, … in the place of the code spans."""
    quotes: list[str]

    def quoted_in(self, words: str) -> list[str]:
        """The code spans in a piece of `words`."""
        return [self.quotes[int(mark[1:-1])] for mark in re.findall(QUOTE, words)]


def sentences_of(prose: str) -> list[Sentence]:
    hidden = _SPAN.sub(lambda span: "x" * len(span[0]), prose)
    ends = [found.end() for found in _END.finditer(hidden)]
    pieces = (
        prose[start:end].strip(" |") for start, end in zip([0, *ends], [*ends, len(prose)], strict=True)
    )
    return [_sentence(piece) for piece in pieces if piece]


def short_sentences_of(prose: str) -> list[Sentence]:
    """Those worth searching. A longer one is pasted data, on which a regex could take minutes."""
    return [each for each in sentences_of(prose) if len(each.written) <= _LONGEST_SENTENCE]


def _sentence(written: str) -> Sentence:
    quotes: list[str] = []

    def mark(span: re.Match[str]) -> str:
        quotes.append(span[2].strip())
        return f"⟦{len(quotes) - 1}⟧"

    words = _SPAN.sub(mark, written.replace("⟦", "[").replace("⟧", "]"))
    words = re.sub(r"\*+|(?<!\w)_+|(?<![\W_])_+(?!\w)", "", words).replace("’", "'")
    return Sentence(written, " ".join(words.lower().split()), quotes)
