"""Seeded damage to real files. `FUZZ_SCALE=100 pytest tests/stress` runs a hundred times the rounds."""

import os
import random

from support.hostile import PIECES

_MORE = [
    *("shop:W-001", "касса:Р‑004+W-009", "W-002", "C-002", "(2026-03-14)", "14 марта 2026", "; ", ", ", ": "),
    *("**", "__", "**Date**: ", "**Rule.** ", "**Manifestations.** ", "## ", "### ", "| C-001 |", "|", "* "),
    *(
        "caught",
        "addendum",
        "Template",
        "YYYY-MM-DD",
        "—",
        "→",
        '"',
        "'",
        "[",
        "]",
        "{",
        "=",
        ".",
        "İ",
        "ſ",
        "²",
    ),
]


def rounds(count):
    """A generator of chance for each round. A failure shows the round, which is its seed."""
    for seed in range(count * int(os.environ.get("FUZZ_SCALE", "1"))):
        try:
            yield random.Random(seed)
        except GeneratorExit:
            print("round", seed)
            raise


def damaged(chance, text):
    """`text` after a few slips: pieces typed in, and stretches cut, repeated or moved."""
    for _ in range(chance.randint(1, 8)):
        at = chance.randint(0, len(text))
        if chance.random() < 0.5:
            at = text.rfind("\n", 0, at) + chance.randint(0, 1) if "\n" in text[:at] else 0
        end = at + chance.choice([1, 2, 10, 80])
        if chance.random() < 0.6:
            text = text[:at] + "".join(chance.choices(PIECES + _MORE, k=chance.randint(1, 3))) + text[at:]
        else:
            stretch, text = text[at:end], text[:at] + text[end:]
            for _ in range(chance.randint(0, 2)):
                to = chance.randint(0, len(text))
                text = text[:to] + stretch + text[to:]
    return text
