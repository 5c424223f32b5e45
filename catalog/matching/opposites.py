"""Whether two texts that look alike say contrary things."""

import re
from collections import Counter
from functools import cache

from lessonloop.catalog.matching.terms import STOP_WORDS, plain, stem, written_words

_NEGATION = re.compile(
    r"no|not|never|none|nothing|neither|nor|non|cannot|without|avoid(?:s|ed|ing)?|stop|instead|rather|unless|except"
    r"|\w+n't|(?:do|does|did|is|was|are|ca|wo|should|must)nt|forbid(?:den)?"
    r"|не|ни|нет|нельзя|никогда|ничего|без|вместо|кроме|избега\w+|запре[тщ]\w*"
)
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "dis", "de", "non", "no", "не", "без", "бес", "де")
_CONTRARIES = """
enable/disable on/off true/false 0/1 before/after first/last add/remove add/delete keep/delete keep/remove
keep/drop include/exclude allow/deny allow/block accept/reject increase/decrease raise/lower more/less
min/max up/down minimum/maximum start/stop open/close pass/fail succeed/fail work/fail sync/async
absolute/relative always/sometimes required/optional safe/dangerous public/private present/missing
включить/выключить включить/отключить включать/выключать включать/отключать включай/выключай
включай/отключай включен/выключен включен/отключен включить/исключить до/после перед/после добавить/удалить
добавлять/удалять оставить/удалить оставлять/удалять увеличить/уменьшить увеличивать/уменьшать больше/меньше
открыть/закрыть открывать/закрывать запустить/остановить прошел/упал проходит/падает
абсолютный/относительный
"""


def are_opposites(one: str, other: str) -> bool:
    """Leans to yes: a missed duplicate costs one key, and a wrong one loses a lesson."""
    words, other_words = ([plain(word) for word in written_words(text)] for text in (one, other))
    roots, other_roots = [*map(stem, words)], [*map(stem, other_words)]
    return (
        _denied(words) != _denied(other_words)
        or _contrary(Counter(roots), Counter(other_roots))
        or _contrary(Counter(words), Counter(other_words))
        or _traded_places(roots, other_roots)
    )


def is_negation(word: str) -> bool:
    return bool(_NEGATION.fullmatch(word))


def _denied(words: list[str]) -> list[str]:
    """What each negation applies to, so that "never use" and "don't use" agree."""
    denied = []
    negated = False
    for word in words:
        if is_negation(word):
            negated = True
        elif negated and word not in STOP_WORDS:
            denied.append(stem(word))
            negated = False
    return sorted(denied) + ([""] if negated else [])


@cache
def _contraries() -> set[frozenset[str]]:
    return {frozenset(map(stem, pair.split("/"))) for pair in _CONTRARIES.split()}


def _contrary(roots: Counter[str], other_roots: Counter[str]) -> bool:
    here, there = set(roots - other_roots), set(other_roots - roots)
    return any(pair & here and pair & there for pair in _contraries()) or any(
        prefix + root in negated
        for bare, negated in ((here, there), (there, here))
        for root in bare
        for prefix in _NEGATING_PREFIXES
    )


def _traded_places(roots: list[str], other_roots: list[str]) -> bool:
    """As in "expected tabs, got spaces" and "expected spaces, got tabs". Neighbours may trade freely."""
    from rapidfuzz.distance import Levenshtein

    replaced = {
        (roots[edit.src_pos], other_roots[edit.dest_pos]): edit.src_pos
        for edit in Levenshtein.editops(roots, other_roots)
        if edit.tag == "replace"
    }
    return any(abs(replaced.get((new, old), at) - at) > 1 for (old, new), at in replaced.items())
