"""Seeded odd input and damage. `FUZZ_TIMES=50` runs fifty times the rounds, and `FUZZ_SEED` other ones."""

import os
from copy import deepcopy
from random import Random

from support.hostile import PIECES

ODD_TEXTS = [
    *("", " ", "\0", "\0" * 50, "\ud800", "\udcff\udfff", "\ufeff", "\x85", "İß", "Итог表", "😀", "%s{0}"),
    *("C:\\Users\\Оп\\my shop\\a.py", "\\\\server\\share\\x", "\\\\?\\C:\\x", "D:", "CON", "..", "../../x"),
    *("/", "~", "~nobody/x", "a/" * 3000, "x" * 300, "<task-notification><result>", "-->", "LESSONS:"),
]
ODD_VALUES = [None, True, False, 0, -1, 2**70, 1.5, [], {}, [None], [[]], [{}], {"": {}}, {"type": "text"}]
_MARKUP = [
    *("shop:W-001", "касса:Р‑004+W-009", "W-002", "C-002", "(2026-03-14)", "14 марта 2026", "; ", ", ", ": "),
    *("**", "__", "**Date**: ", "**Rule.** ", "**Manifestations.** ", "## ", "### ", "| C-001 |", "|", "* "),
    *("caught", "addendum", "Template", "YYYY-MM-DD", *"—→\"'[]{=.İſ²"),
]


def chances(rounds):
    """A generator for each round. Its seed is printed, so the last line of a failure's output names it."""
    for number in range(rounds * int(os.environ.get("FUZZ_TIMES", 1))):
        seed = f"{os.environ.get('FUZZ_SEED', '')}{number}"
        print("seed", seed)
        yield Random(seed)


def soup(chance, pieces=(), most=12):
    kinds = [ODD_TEXTS, PIECES, *[pieces] * (6 if pieces else 0)]
    return "".join(chance.choice(chance.choice(kinds)) for _ in range(chance.randint(1, most)))


def odd_value(chance):
    return deepcopy(chance.choice([chance.choice(ODD_VALUES), chance.choice(ODD_TEXTS), soup(chance)]))


def mutated(chance, value, odd=odd_value):
    """`value` with one thing in it dropped, replaced or garbled, at any depth."""
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        value = value.copy()
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if chance.random() < 0.2:
            del value[key]
        else:
            value[key] = mutated(chance, value[key], odd)
        return value
    if isinstance(value, str) and chance.random() < 0.5:
        at = chance.randint(0, len(value))
        return value[:at] + soup(chance, most=3) + value[at:]
    return odd(chance)


def damaged(chance, data):
    at = chance.randint(0, len(data))
    return chance.choice(
        [
            b"",
            data[:at],
            data[at:],
            data * 2,
            b"\0" * len(data),
            data[:at] + chance.randbytes(3) + data[at + 3 :],
            data[:at] + chance.choice([b"\xff", b"\xed\xa0\x80", b"\0", b"\xd0"]) + data[at:],
            data.decode(errors="replace").encode("utf-16"),
        ]
    )


def mistyped(chance, text):
    """`text` after a few slips: pieces typed in, and stretches cut, repeated or moved."""
    for _ in range(chance.randint(1, 8)):
        at = chance.randint(0, len(text))
        if chance.random() < 0.5:
            at = text.rfind("\n", 0, at) + chance.randint(0, 1) if "\n" in text[:at] else 0
        end = at + chance.choice([1, 2, 10, 80])
        if chance.random() < 0.6:
            text = text[:at] + "".join(chance.choices(PIECES + _MARKUP, k=chance.randint(1, 3))) + text[at:]
        else:
            stretch, text = text[at:end], text[:at] + text[end:]
            for _ in range(chance.randint(0, 2)):
                to = chance.randint(0, len(text))
                text = text[:to] + stretch + text[to:]
    return text
