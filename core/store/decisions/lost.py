"""Decisions that the log has and the files have not: git took them back with a stash, checkout or rebase.

An entry that was reworded or moved is not lost. It is looked for by its key, or by its words.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.wording import counted
from lessonloop.core.base.home import JOURNALS
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.decisions.lost_undos import (
    Texts,
    adds_only_incidents,
    keys_in,
    lost_undos,
    subject_of,
)
from lessonloop.core.store.journals.numbers import mentioned_numbers
from lessonloop.core.store.steps import Append, ChangeClass, Step
from lessonloop.core.store.workspace import Workspace

Lost = dict[int, list[Step]]
"""By decision, oldest first: the steps that the files no longer show."""

_SAME_WORDS = 70
"""How alike, out of 100, a reworded rule still is."""


def lost_steps(workspace: Workspace, *, given_up_too: bool = False) -> Lost:
    """`given_up_too` is for the decisions that stand, not for undos."""
    texts = Texts(workspace)
    # First, since what was decided after an undo builds on it.
    undos = lost_undos(workspace, texts)
    search = _Search(workspace, texts)
    lost: Lost = {}
    for decision in reversed(workspace.log.standing()):
        # A file that cannot be read is reported elsewhere.
        with suppress(Refusal):
            for owner, step in search.missing_from(decision):
                if given_up_too or not owner.is_given_up:
                    lost.setdefault(owner.number, []).append(step)
    decisions = workspace.log.decisions
    lost = {n: [step for step in decisions[n].file_steps if step in lost[n]] for n in lost}
    return dict(sorted((lost | undos).items()))


def describe_lost(workspace: Workspace, lost: Lost) -> str:
    named = ", ".join(f"{n} ({workspace.log.decisions[n].summary})" for n in list(lost)[:3])
    files = dict.fromkeys(
        f"{step.project}/{step.file}".lstrip("/") for each in lost.values() for step in each
    )
    more = ", …" if len(lost) > 3 else ""
    return (
        f"The files no longer show {counted(len(lost), 'decision')}: {named}{more}. "
        f"Git or an editor took them back in {', '.join(list(files)[:3])}."
    )


def give_up(workspace: Workspace, numbers: Sequence[int] = ()) -> list[int]:
    """Takes the files as they are: they were changed on purpose. No lesson is sorted or reopened by it."""
    with workspace.locked():
        lost = list(chosen_steps(workspace, numbers))
        for number in lost:
            workspace.log.write("given up", number)
        return lost


def chosen_steps(workspace: Workspace, numbers: Sequence[int]) -> Lost:
    lost = lost_steps(workspace)
    if whole := [number for number in numbers if number not in lost]:
        raise Refusal(f"Decision {whole[0]} is not missing from the files.")
    if not lost:
        raise Refusal("The files show every decision.")
    return {number: steps for number, steps in lost.items() if not numbers or number in numbers}


class _Search:
    """Goes from the latest decision back, since a later one may have changed an earlier one's work."""

    def __init__(self, workspace: Workspace, texts: Texts) -> None:
        self._workspace = workspace
        self._texts = texts
        self._numbers = cache(lambda project: mentioned_numbers(workspace.project(project)))
        self._removed_later: set[str] = set()
        self._settled: set[tuple[str, str]] = set()
        """The files and classes whose latest edit is in place, or was given up."""
        self._undecided: dict[tuple[str, str], list[tuple[Decision, Step]]] = {}

    def missing_from(self, decision: Decision) -> Iterator[tuple[Decision, Step]]:
        if self._is_plainly_there(decision):
            return
        for step in reversed(decision.file_steps):
            if isinstance(step, ChangeClass) and step.before and not decision.keys:
                self._removed_later |= keys_in(step.before) - keys_in(step.after)
                yield from self._reverted_edits(decision, step)
            elif not isinstance(step, Append | ChangeClass):
                yield from self._reverted_edits(decision, step)
            elif self._is_gone(decision, step):
                yield decision, step

    def _is_plainly_there(self, decision: Decision) -> bool:
        if not decision.files:
            return True
        return (
            adds_only_incidents(decision)
            and all(map(self._texts.catalog().find, decision.classes))
            and all(key.casefold() in self._texts.listed() for key in decision.keys)
            and all(self._is_journalled(decision, project) for project, _ in decision.files if project)
        )

    def _is_journalled(self, decision: Decision, project: str) -> bool:
        self._workspace.project(project).require_folder()
        keys = (key for key in find_keys(" ".join(decision.keys)) if key.project == project)
        return any((key.kind, key.number) in self._numbers(project) for key in keys)

    def _is_gone(self, decision: Decision, step: Append | ChangeClass) -> bool:
        if isinstance(step, ChangeClass):
            added = keys_in(step.after) - keys_in(step.before) - self._removed_later
            return not self._texts.catalog().find(step.class_id) or (
                bool(added) and added.isdisjoint(self._texts.listed())
            )
        if decision.keys and step.file in JOURNALS.values():
            return not self._is_journalled(decision, step.project)
        text = self._texts.file(step.project, step.file)
        if step.is_applied(text) or (step.project, step.file) in self._settled:
            return False
        if decision.keys and keys_in(step.block):
            return keys_in(step.block).isdisjoint(keys_in(text))
        return not _has_alike_line(text, max(step.block.split("\n"), key=len))

    def _reverted_edits(self, decision: Decision, step: Step) -> list[tuple[Decision, Step]]:
        """Edits are lost if their subject reads as it did before the earliest of them."""
        subject = subject_of(step)
        if subject in self._settled:
            return []
        if decision.is_given_up or self._holds(step):
            self._settled.add(subject)
            return []
        self._undecided.setdefault(subject, []).append((decision, step))
        is_class_gone = isinstance(step, ChangeClass) and not self._texts.catalog().find(step.class_id)
        return self._undecided.pop(subject) if is_class_gone or self._holds(step.inverse()) else []

    def _holds(self, step: Step) -> bool:
        return step.is_applied(self._texts.of(step))


def _has_alike_line(text: str, line: str) -> bool:
    from rapidfuzz import fuzz, process

    return process.extractOne(line, text.split("\n"), scorer=fuzz.ratio, score_cutoff=_SAME_WORDS) is not None
