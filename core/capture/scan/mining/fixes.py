"""The one way out that stands for all that worked after a mistake."""

from collections import Counter
from typing import NamedTuple

from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.paths import shown
from lessonloop.core.capture.scan.mining.predictors import Predictor
from lessonloop.core.capture.scan.mining.recovery import likeness
from lessonloop.core.clients.past.commands import word_set

_LONGEST_FIX = 200
_CLOSE = 0.6
_FORCING = word_set("--force --force-with-lease -f --no-verify --hard -rf --admin --insecure --no-gpg-sign")
"""A call that went through by overriding a safeguard is no example to follow."""


class Fix(NamedTuple):
    """`text` is a command or a path that the agent itself wrote. `case` is where it worked."""

    text: str
    sentence: str
    case: Case


def fix_of(group: Group, predictor: Predictor | None) -> Fix | None:
    """None unless the same kind of thing worked more than once."""
    if group.share(lambda case: case.call.step.by in ("person", "permission")):
        # Whatever worked after such a refusal may well have been a way around it.
        return None
    fixes = [fix for case in group.cases if (fix := fix_in(case)) and not _misses_the_fault(case, predictor)]
    failed = set(group.commands.values())
    fixes = [
        fix for fix in fixes if fix.case.recovery.how != "changed" or fix.case.recovery.command not in failed
    ]
    if group.cause == "rule":
        fixes = [fix for fix in fixes if fix.case.recovery.how == "prepared"]
    elif not predictor:
        fixes = [
            fix
            for fix in fixes
            if fix.case.recovery.how != "changed" or fix.case.path or _closeness(fix) > _CLOSE
        ]
    made = [fix for fix in fixes if group.change.was_made(fix.case.command, fix.case.recovery)]
    # Without a change that recurs, a like call that worked is only the cure if the fault is known to be gone.
    is_cured = predictor and not made
    fixes = [
        fix
        for fix in fixes
        if fix in made
        or fix.case.path
        or fix.case.recovery.how in ("moved", "switched")
        or (is_cured and fix.case.recovery.how == "changed")
    ]
    ways = Counter(map(_way, fixes))
    if not ways or max(ways.values()) < max(2, len(group.cases) / 5):
        return None
    usual = [fix for fix in fixes if _way(fix) == ways.most_common(1)[0][0]]
    texts = Counter(fix.text for fix in usual)

    def worth(fix: Fix) -> float:
        """Common, close to what failed, and short."""
        return texts[fix.text] / len(usual) + _closeness(fix) - len(fix.text) / _LONGEST_FIX

    best = max(usual, key=worth)
    difference = (
        _difference(group, best.case) if best.case.recovery.how == "changed" and not best.case.path else ""
    )
    return best._replace(sentence=f"It worked {difference}, as in `{best.text}`.") if difference else best


def _difference(group: Group, case: Case) -> str:
    before, after = " ".join(case.command), " ".join(case.recovery.command)
    removed = [shown(word) for word in group.change.removed if word in before]
    added = [
        shown(word)
        for word in case.recovery.command
        if word.partition("=")[0] in group.change.added and word not in case.command
    ]
    if group.predictor and group.predictor.feature:
        removed = [word for word in removed if word == group.predictor.feature.literal]
    if len(removed) > 1 or (added and " ".join(added) not in shown(after)):
        return ""
    if added:
        return f"with `{' '.join(added)}`" + (f" in place of `{removed[0]}`" if removed else "")
    return f"without `{removed[0]}`" if removed else ""


def _closeness(fix: Fix) -> float:
    return likeness(fix.case.command, fix.case.recovery.command)


def fix_in(case: Case) -> Fix | None:
    recovery = case.recovery
    text = shown(" ".join(recovery.command))
    if not text or len(text) > _LONGEST_FIX or "\n" in text:
        return None
    if not _FORCING.isdisjoint(set(recovery.command) - set(case.command)):
        return None
    if case.path:
        return Fix(text, f"The path that worked is `{text}`.", case)
    if recovery.how == "moved":
        if recovery.folder == ".":
            return Fix(text, f"`{text}` worked from the project's root folder.", case)
        return Fix(
            f"cd {recovery.folder} && {text}", f"`{text}` worked from the folder `{recovery.folder}`.", case
        )
    if recovery.how == "switched":
        return Fix(text, f"The same command worked when the call had `{recovery.options}`.", case)
    if recovery.how == "prepared":
        return Fix(text, f"The same command worked after `{text}`.", case)
    return Fix(text, f"`{text}` worked instead.", case)


def _misses_the_fault(case: Case, predictor: Predictor | None) -> bool:
    """Whether the changed call still has the fault, or the first one had another."""
    recovery = case.recovery
    if not predictor or recovery.how != "changed" or case.path:
        return False
    return predictor.matches(" ".join(recovery.command)) or not predictor.matches(" ".join(case.command))


def _way(fix: Fix) -> str:
    return fix.text if fix.case.path else fix.case.recovery.how
