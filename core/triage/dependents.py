"""Which later decision depends on an earlier one, which then cannot be undone alone."""

from collections import Counter
from collections.abc import Iterable

from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.home import JOURNALS
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.steps import Append, ChangeClass, ChangeRule, Step


def dependent_decision(target: Decision, standing: Iterable[Decision]) -> Decision | None:
    """The latest such decision, which is the first to undo."""
    changes = [step for step in target.file_steps if isinstance(step, ChangeClass)]
    changed = {step.class_id for step in changes}
    founded = {step.class_id for step in changes if not step.before}
    listed = {step.class_id: _newly_listed(step) for step in changes}
    journals = [
        step for step in target.file_steps if isinstance(step, Append) and step.file in JOURNALS.values()
    ]
    # An undo leaves a comment for each number, and a lesson that cited a journalled key has none.
    entered = {
        key.folded
        for step in journals
        for key in find_keys(" ".join(target.keys))
        if key.project == step.project and f" {key.label} " in step.stand_in
    }

    def rests(later: Decision) -> bool:
        cited = {key for step in later.file_steps for key in _newly_cited(step)}
        rewritten = [step for step in later.file_steps if isinstance(step, ChangeRule)]
        return bool(
            entered & cited
            or any(listed[each] & cited for each in later.classes if each in listed)
            or founded.intersection(later.classes)
            or any(each in step.after and each not in step.before for step in rewritten for each in founded)
            # The heir has a copy of whatever the merged class had.
            or (later.action == "merge" and later.classes[-1] in changed)
        )

    later = [each for each in standing if each.number > target.number]
    return next(filter(rests, reversed(later)), None) if changes or entered else None


def _newly_listed(step: ChangeClass) -> set[str]:
    before, after = ErrorClass(step.before), ErrorClass(step.after)
    return {key.folded for entry in after.manifestations for key in entry.keys if not before.lists(key)}


def _newly_cited(step: Step) -> Counter[str]:
    if isinstance(step, ChangeClass | ChangeRule):
        return _cited(step.after) - _cited(step.before)
    return _cited(step.block) if isinstance(step, Append) else Counter()


def _cited(text: str) -> Counter[str]:
    return Counter(key.folded for key in find_keys(text))
