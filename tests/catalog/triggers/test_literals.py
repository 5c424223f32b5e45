import random

import pytest
import regex

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.literals import required_literals
from lessonloop.catalog.triggers.subject import Subject

LETTERS = "abAB iIİıßẞsSſKkKσςΣяЯёЁ表-"
ODD = [r"\b", r"\s", r"\w", ".", "[ab]", "[^a]", "^", "$", r"\p{Lu}", "[[:alpha:]]", "(?i)", r"\K", "(*SKIP)"]
GROUPS = ["({})", "(?:{})", "(?i:{})", "(?={})", "(?!{})", "(?<={})", "(?>{})", "(?:{}){{e<=1}}", "(?x:{})"]


def random_regex(generator, depth=0):
    pieces = []
    for _ in range(generator.randint(1, 3)):
        roll = generator.random()
        if roll < 0.3 and depth < 2:
            inner = "|".join(random_regex(generator, depth + 1) for _ in range(generator.randint(1, 3)))
            piece = generator.choice(GROUPS).format(inner)
        else:
            piece = generator.choice(ODD if roll > 0.9 else LETTERS)
        pieces.append(piece + generator.choice(["", "", "", "", "", "?", "*", "+", "{2}", "{0,2}", "+?"]))
    return "".join(pieces)


def passes(source, text):
    return bool(Subject(Event("prompt", text=text)).candidates([(required_literals(source), "it")]))


def test_the_prefilter_never_hides_a_match():
    generator, checked = random.Random(11), 0
    for _ in range(1500):
        source = generator.choice(["", "(?i)"]) + random_regex(generator)
        try:
            pattern = regex.compile(source)
        except regex.error:
            continue
        if not required_literals(source):
            continue
        alphabet = [c for c in source + source.swapcase() if c in LETTERS] + generator.choices(LETTERS, k=3)
        for _ in range(30):
            text = "".join(generator.choices(alphabet, k=generator.randrange(7)))
            if pattern.search(text):
                checked += 1
                assert passes(source, text), (source, text)
    assert checked > 3000


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"--(force|purge)\b", "run --fast"),
        (r"(?i)git\s+(?:push|tag)", "git status"),
        (r"(?i)(причина|из-за)", "следствие"),
        (r"\brm\s+-r[f]", "ls -r"),
    ],
)
def test_the_prefilter_spares_the_regex(source, text):
    assert not passes(source, text)
