"""The words of a Russian or English text, and their stems."""

import re
import sys
import unicodedata
from functools import lru_cache

import snowballstemmer

from lessonloop.catalog.language import fold

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_HUMP = re.compile(r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_STOP_LIST = """
a about again all also am an and any are aren't as at be because been being both but by can can't cannot
could couldn't did didn't do does doesn't doing don't each either for from had hadn't has hasn't have
haven't he her here him his how i i'd i'm i've if in into is isn't it it's its itself just may me might more
most must my no nor not of on onto or other our out over own shall she should so some such than that the
their them then there these they this those though through thus to too until up upon us very via was wasn't
we were weren't what when where whether which while who whom whose why will with won't would yet you your а
бы был была были было быть в вам вас ваш ведь во вот все всего всех вы где да даже для до его ее ей если
есть еще же за здесь и из или им их к как какая какие какой когда кого кто ли либо лишь меня мне мой мы на
над нам нас наш не него нее нет ни них но ну о об он она они оно от по под при про с свое своего своей свои
свой себе себя со та так также там те тебе тебя тем то тогда того тоже той том тот тут ты у уже чего чем что
чтобы эта эти этим этих это этого этой этом этот эту я
expected got workaround ожидал ожидала ожидали ожидалось оказалось получил обход
"""
# The last line is the frame that every lesson shares.
STOP_WORDS = frozenset(_STOP_LIST.split())


def clipped(text: str, limit: int) -> str:
    """A long text's start and end: what lies between is usually a pasted log."""
    return text if len(text) <= limit else f"{text[: limit // 2]} {text[-limit // 2 :]}"


def written_words(text: str) -> list[str]:
    # macOS spells й and ё as a letter and a mark.
    return _WORD.findall(unicodedata.normalize("NFC", text))


@lru_cache(maxsize=1 << 16)
def plain(word: str) -> str:
    return sys.intern(fold(word).replace("’", "'"))


def parts_of(word: str) -> list[str]:
    """`readFile` is also "read" and "file"."""
    parts = _HUMP.split(word)
    return [plain(part) for part in (parts if len(parts) == 1 else [word, *parts])]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer is cheap to make, and may not be shared between threads.
    stemmer = snowballstemmer.stemmer("russian" if "а" <= word[-1] <= "я" else "english")
    return sys.intern(stemmer.stemWord(word))
