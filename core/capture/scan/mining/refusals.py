"""Calls that a person, a permission or a hook keeps refusing."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from lessonloop.catalog.triggers.text import word_set
from lessonloop.core.capture.scan.mining.groups import LEAST_CONVERSATIONS, Case, Entry, Group, candidates
from lessonloop.core.capture.scan.mining.history import History, WrongCall
from lessonloop.core.capture.scan.mining.messages import read_message
from lessonloop.core.capture.scan.mining.paths import ancestors, resolved
from lessonloop.core.capture.scan.mining.predictors import Predictor, features_of, heads_of
from lessonloop.core.capture.scan.mining.trials import Trials, calls_in

_LEAST_SHARE = 0.25
"""Of all such calls. A person turns down any kind of call now and then."""
_SURE_SHARE = 0.8
_LEAST_SHARE_FOR_ONE_REASON = 0.02
_OPENING_WORDS = 5
_OUR_WORDS = re.compile(r"\[lessonloop\b|^lessonloop:")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}(?!:/)\b")
_SMALL_WORDS = word_set(
    "this that what with have just then them they there from your about should would could please first "
    "maybe actually let's don't dont need want will here also when does это этот надо нужно пока сначала"
)


def refusal_groups(history: History, trials: Trials) -> Iterator[Group]:
    left = dict.fromkeys(call for call in history.wrong if call.step.how == "refused" and not _is_ours(call))
    by_call = candidates("refusal", left, _by_call)
    rates = {group: _refused_share(group, history, trials) for group in by_call}
    # Of two groups of the same calls, the narrower description says more.
    by_call.sort(key=lambda group: (-group.conversations, -rates[group], -_words_in(group)))
    by_reason = candidates("refusal", left, _by_reason)
    by_opening = candidates("refusal", left, partial(_by_reason, words=_OPENING_WORDS))
    by_words = [*by_reason, *by_opening]
    # A hook has its own words for each cause. A person refuses one call in ever new words.
    sure = [each for each in by_call if each.cases[0].call.step.by == "person" and rates[each] >= _SURE_SHARE]
    first = [each for each in sure if _is_widest(each, by_words)]
    for group in dict.fromkeys([*first, *by_words, *by_call]):
        group.cases = [case for case in group.cases if case.call in left]
        least = _LEAST_SHARE_FOR_ONE_REASON if _has_one_reason(group) else _LEAST_SHARE
        if isinstance(group.key, tuple) and isinstance(group.key[1], Predictor):
            group.predictor = group.key[1]
        if group.conversations >= LEAST_CONVERSATIONS and rates.get(group, 1) >= least:
            for case in group.cases:
                del left[case.call]
            yield group


def _words_in(group: Group) -> int:
    assert isinstance(group.key, tuple)
    return len(what.head) if isinstance(what := group.key[1], Predictor) else 0


def _is_widest(group: Group, by_words: list[Group]) -> bool:
    """Whether no one reason was given for more calls, these among them."""
    calls = {case.call for case in group.cases}
    wider = (each for each in by_words if len(each.cases) > len(calls))
    return not any(case.call in calls for each in wider for case in each.cases)


def _is_ours(call: WrongCall) -> bool:
    """Else each armed class would come back as a finding."""
    return call.step.by != "person" and any(map(_OUR_WORDS.search, call.step.errors))


def _by_reason(call: WrongCall, words: int | None = None) -> Iterator[Entry]:
    """A hook gives the same words each time, and so may a person."""
    if call.step.errors:
        message = read_message(re.split(r"(?<=[.!?]) ", call.step.errors[0])[0])
        if len(message.words) > 1:
            for command in call.suspects() or [()]:
                yield (
                    (call.step.by, " ".join(message.template.split()[:words])),
                    "",
                    Case(call, message, command),
                )


def _by_call(call: WrongCall) -> Iterator[Entry]:
    step = call.step
    for command in call.suspects():
        heads = heads_of(command)
        for head in heads[1:] or heads:
            for feature in [None, *features_of(command[len(head) :])]:
                predictor = Predictor(head, feature)
                yield (step.by, predictor), "", Case(call, None, command)
    if step.path:
        path = resolved(step.path)
        for place in dict.fromkeys([*ancestors(path), path.rpartition("/")[2]]):
            yield (step.by, (step.kind or step.tool, place)), place, Case(call)
    elif step.kind != "shell":
        yield (step.by, (step.kind or step.tool, "")), "", Case(call)


def _refused_share(group: Group, history: History, trials: Trials) -> float:
    assert isinstance(group.key, tuple)
    _, what = group.key
    least = _LEAST_SHARE_FOR_ONE_REASON if _has_one_reason(group) else _LEAST_SHARE
    if isinstance(what, Predictor):
        total = calls_in(trials.matched(what, group.projects, most_fine=len(group.cases) / least))
        if not total:
            return 0
    else:
        tool, place = what
        total = sum(
            count
            for project in group.projects
            for (used, path), count in history.uses[project].items()
            if used == tool and place in path
        )
    return len(group.cases) / max(total, len(group.cases))


def _has_one_reason(group: Group) -> bool:
    """Whether a word comes up in most of the reasons that the person typed, in several conversations."""
    said: dict[str, set[str]] = {}
    for case in group.cases:
        if case.call.step.by == "person" and case.call.step.errors:
            words = set(_WORD.findall(case.call.step.errors[0].lower())) - _SMALL_WORDS - set(case.command)
            said.setdefault(case.call.conversation, set()).update(words)
    counts = Counter(word for words in said.values() for word in words)
    return max(counts.values(), default=0) >= max(2, group.conversations / 2)
