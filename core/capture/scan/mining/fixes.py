"""The one way out that stands for all that worked after a mistake."""

import re
from collections import Counter
from typing import NamedTuple

from lessonloop.core.capture.phrases import phrase
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.paths import shown
from lessonloop.core.capture.scan.mining.predictors import common_head, heads_of
from lessonloop.core.capture.scan.mining.recovery import FORCING, closeness

_LONGEST_FIX = 200
_CLOSE = 0.6
_VERY_CLOSE = 0.75


class Fix(NamedTuple):
    """`text` is a command or a path that the agent itself wrote, in `case`. No part is a tool's output."""

    text: str
    sentence: str
    question: str
    case: Case


def fix_of(group: Group) -> Fix | None:
    """None unless the same kind of thing worked more than once."""
    if group.share(lambda case: case.call.step.by in ("person", "permission")):
        # Whatever worked after such a refusal may well have been a way around it.
        return None
    failed = set(group.commands.values())
    cures = [case for case in group.cases if _is_cure(group, case, failed)]
    fixes = [fix for case in cures if (fix := fix_in(case))]
    ways = Counter(map(_way, fixes))
    if not ways or max(ways.values()) < max(2, len(group.cases) / 5):
        return None
    way = ways.most_common(1)[0][0]
    usual = [fix for fix in fixes if _way(fix) == way]
    shapes = Counter(shape for shape, _ in {(_shape(fix), fix.case.call.conversation) for fix in usual})

    def worth(fix: Fix) -> float:
        """Common, close to what failed, short, and whole without the variables around it."""
        return (
            shapes[_shape(fix)] / shapes.total()
            + _closeness(fix.case)
            - len(fix.text) / _LONGEST_FIX
            - ("$" in fix.text)
        )

    best = max(usual, key=worth)
    return _explained(group, best) if way == "changed" else best


def fix_in(case: Case) -> Fix | None:
    recovery = case.recovery
    text = shown(" ".join(recovery.command))
    if not text or len(text) > _LONGEST_FIX or "\n" in text or text.endswith(" …"):
        return None
    if "--help" in recovery.command or not FORCING.isdisjoint(set(recovery.command) - set(case.command)):
        return None
    if case.path:
        sentence = phrase("The path that worked is `{text}`.", text=text)
        return Fix(text, sentence, phrase("Do you mean `{text}`?", text=text), case)
    if recovery.how == "moved":
        folder = (
            phrase("the project's root folder")
            if recovery.folder == "."
            else phrase("the folder `{name}`", name=recovery.folder)
        )
        command = text if recovery.folder == "." else f"cd {recovery.folder} && {text}"
        sentence = phrase("`{text}` worked from {folder}.", text=text, folder=folder)
        return Fix(command, sentence, phrase("Does this command run in {folder}?", folder=folder), case)
    if recovery.how == "switched":
        sentence = phrase("The same command worked when the call had `{options}`.", options=recovery.options)
        return Fix(text, sentence, phrase("Does this call need `{options}`?", options=recovery.options), case)
    if recovery.how == "prepared":
        sentence = phrase("The same command worked after `{text}`.", text=text)
        return Fix(text, sentence, phrase("Have you run `{text}` first?", text=text), case)
    return Fix(text, phrase("`{text}` worked instead.", text=text), "", case)


def single_fix(group: Group) -> Fix | None:
    """For want of a usual way out, a call that worked once and was very like the one that failed."""
    head = common_head(list(group.commands.values()))
    cases = [case for case in group.cases if case.was_reworded and head in heads_of(case.command)]
    cases = [case for case in cases if _closeness(case) > _VERY_CLOSE]
    return max(filter(None, map(fix_in, cases)), key=lambda fix: _closeness(fix.case), default=None)


def _is_cure(group: Group, case: Case, failed: set[tuple[str, ...]]) -> bool:
    """A like call that worked next may have been meant for something else."""
    recovery, predictor = case.recovery, group.predictor
    if case.path or recovery.how in ("moved", "switched"):
        return group.cause != "rule"
    if recovery.how == "prepared":
        return group.change.was_made(case.command, recovery)
    if recovery.how != "changed" or group.cause == "rule" or recovery.command in failed:
        return False
    if predictor:
        return predictor.matches(" ".join(case.command)) and not predictor.matches(" ".join(recovery.command))
    return group.change.was_made(case.command, recovery) and _closeness(case) > _CLOSE


def _explained(group: Group, fix: Fix) -> Fix:
    """Says which words make the difference, if they are the ones that the agent changed time after time."""
    before, after = fix.case.command, fix.case.recovery.command
    removed = [word for word in group.change.removed if word in " ".join(before)]
    if group.predictor and group.predictor.feature:
        removed = [word for word in removed if word == group.predictor.feature.literal]
    added = [word for word in after if word not in before]
    lost = [word for word in before if word not in after and not any(each in word for each in removed)]
    old, new = shown("".join(removed)), shown(" ".join(added))
    is_usual = any(word.partition("=")[0] in group.change.added for word in added)
    if len(removed) == 1 and all("," in word for word in added):
        difference = phrase("without `{old}`", old=old)
        question = phrase("Have you left out `{old}`, which fails here?", old=old)
    elif lost or removed[1:] or not is_usual or new not in fix.text:
        return fix
    elif removed:
        difference = phrase("with `{new}` in place of `{old}`", new=new, old=old)
        question = phrase("Should this be `{new}`, and not `{old}`?", new=new, old=old)
    else:
        difference = phrase("with `{new}`", new=new)
        question = phrase("Does this command need `{new}`?", new=new)
    sentence = phrase("It worked {difference}, as in `{text}`.", difference=difference, text=fix.text)
    return fix._replace(sentence=sentence, question=question)


def _closeness(case: Case) -> float:
    return closeness(case.call, case.command, case.recovery.command)


def _shape(fix: Fix) -> str:
    return re.sub(r"\d+", "0", fix.text)


def _way(fix: Fix) -> str:
    return fix.text if fix.case.path else fix.case.recovery.how
