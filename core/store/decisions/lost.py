"""Decisions that the log has and the files have not: git took them back with a stash, checkout or rebase.

An entry that was reworded or moved is not lost. It is looked for by its key, or by its words.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.merge import Conflict, merge
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.wording import counted
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import CATALOG, JOURNALS
from lessonloop.core.store.decision_log import RESTORE, Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.journals.numbers import mentioned_numbers
from lessonloop.core.store.steps import Append, ChangeClass, Step
from lessonloop.core.store.workspace import Workspace

Lost = dict[int, list[Step]]
"""By decision, oldest first: the steps that the files no longer show."""

_SAME_WORDS = 70
"""How alike, out of 100, a reworded rule still is."""


def lost_steps(workspace: Workspace, *, given_up_too: bool = False) -> Lost:
    search = _Search(workspace)
    lost: Lost = {}
    for decision in reversed(workspace.log.standing()):
        # A file that cannot be read is reported elsewhere.
        with suppress(Refusal):
            for owner, step in search.missing_from(decision):
                if given_up_too or not owner.is_given_up:
                    lost.setdefault(owner.number, []).append(step)
    decisions = workspace.log.decisions
    return {n: [step for step in decisions[n].file_steps if step in lost[n]] for n in sorted(lost)}


def describe_lost(workspace: Workspace, lost: Lost) -> str:
    named = ", ".join(f"{n} ({workspace.log.decisions[n].summary})" for n in list(lost)[:3])
    files = dict.fromkeys(
        f"{step.project}/{step.file}".lstrip("/") for each in lost.values() for step in each
    )
    more = ", …" if len(lost) > 3 else ""
    return (
        f"The files no longer show {counted(len(lost), 'decision')}: {named}{more}. "
        f"Git or an editor took them out of {', '.join(list(files)[:3])}."
    )


def restore(workspace: Workspace, numbers: Sequence[int] = ()) -> Decision:
    """Writes the lost steps of these decisions again; with no numbers, of all."""

    def plan(draft: Draft) -> Plan:
        lost = _chosen(workspace, numbers)
        for number, steps in lost.items():
            try:
                for step in steps:
                    draft.add(step)
            except Refusal as refusal:
                raise Refusal(
                    f"Decision {number} no longer fits the files. {refusal} Nothing was changed. "
                    f"`lessonloop undo {number}` takes it back."
                ) from None
        named = f"decision{'s' if len(lost) > 1 else ''} {', '.join(map(str, lost))}"
        classes = list(dict.fromkeys(each for n in lost for each in workspace.log.decisions[n].classes))
        return Plan(RESTORE, f"restore {named}", classes=classes, message=f"Restore {named}")

    return decide(workspace, plan)


def give_up(workspace: Workspace, numbers: Sequence[int] = ()) -> list[int]:
    """Takes the files as they are: these decisions were removed on purpose. Their lessons stay sorted."""
    with workspace.locked():
        lost = list(_chosen(workspace, numbers))
        for number in lost:
            workspace.log.write("given up", number)
        return lost


def _chosen(workspace: Workspace, numbers: Sequence[int]) -> Lost:
    lost = lost_steps(workspace)
    if whole := [number for number in numbers if number not in lost]:
        raise Refusal(f"Decision {whole[0]} is not missing from the files.")
    if not lost:
        raise Refusal("The files show every decision.")
    return {number: steps for number, steps in lost.items() if not numbers or number in numbers}


class _Search:
    """Goes from the latest decision back, since a later one may have changed an earlier one's work."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._text = cache(lambda project, file: TextFile.read(workspace.path(project, file)).text)
        self._numbers = cache(lambda project: mentioned_numbers(workspace.project(project)))
        self._catalog = cache(workspace.catalog)
        self._listed = cache(lambda: {key.folded for key in find_keys(self._catalog().text)})
        self._removed_later: set[str] = set()
        self._settled: set[tuple[str, str]] = set()
        """The files and classes whose latest edit is in place, or was given up."""
        self._undecided: dict[tuple[str, str], list[tuple[Decision, Step]]] = {}

    def missing_from(self, decision: Decision) -> Iterator[tuple[Decision, Step]]:
        if self._is_plainly_there(decision):
            return
        for step in reversed(decision.file_steps):
            if isinstance(step, ChangeClass) and step.before and not decision.keys:
                self._removed_later |= _keys_in(step.before) - _keys_in(step.after)
                yield from self._reverted_edits(decision, step, ("", step.class_id))
            elif not isinstance(step, Append | ChangeClass):
                yield from self._reverted_edits(decision, step, (step.project, step.file))
            elif self._is_gone(decision, step):
                yield decision, step

    def _is_plainly_there(self, decision: Decision) -> bool:
        """Most decisions only add an incident, and their steps need not be read from the log."""
        if not decision.files:
            return True
        return (
            bool(decision.keys)
            and all(file == CATALOG or file in JOURNALS.values() for _, file in decision.files)
            and all(map(self._catalog().find, decision.classes))
            and all(key.casefold() in self._listed() for key in decision.keys)
            and all(self._is_journalled(decision, project) for project, _ in decision.files if project)
        )

    def _is_journalled(self, decision: Decision, project: str) -> bool:
        self._workspace.project(project).require_folder()
        keys = (key for key in find_keys(" ".join(decision.keys)) if key.project == project)
        return any((key.kind, key.number) in self._numbers(project) for key in keys)

    def _is_gone(self, decision: Decision, step: Append | ChangeClass) -> bool:
        if isinstance(step, ChangeClass):
            added = _keys_in(step.after) - _keys_in(step.before) - self._removed_later
            return not self._catalog().find(step.class_id) or (
                bool(added) and added.isdisjoint(self._listed())
            )
        if decision.keys and step.file in JOURNALS.values():
            return not self._is_journalled(decision, step.project)
        text = self._text(step.project, step.file)
        if step.is_applied(text) or (step.project, step.file) in self._settled:
            return False
        if decision.keys and _keys_in(step.block):
            return _keys_in(step.block).isdisjoint(_keys_in(text))
        return not _has_alike_line(text, max(step.block.split("\n"), key=len))

    def _reverted_edits(
        self, decision: Decision, step: Step, subject: tuple[str, str]
    ) -> list[tuple[Decision, Step]]:
        """Edits are lost if their subject reads as it did before the earliest of them."""
        if subject in self._settled:
            return []
        if decision.is_given_up or self._holds(step):
            self._settled.add(subject)
            return []
        self._undecided.setdefault(subject, []).append((decision, step))
        is_class_gone = isinstance(step, ChangeClass) and not self._catalog().find(step.class_id)
        return self._undecided.pop(subject) if is_class_gone or self._holds(step.inverse()) else []

    def _holds(self, step: Step) -> bool:
        if not isinstance(step, ChangeClass):
            return step.is_applied(self._text(step.project, step.file))
        current = self._catalog().find(step.class_id)
        with suppress(Conflict):
            return bool(
                current and merge(ErrorClass(step.before), ErrorClass(step.after), current) == current
            )
        return False


def _keys_in(text: str) -> set[str]:
    return {key.folded for key in find_keys(text)}


def _has_alike_line(text: str, line: str) -> bool:
    from rapidfuzz import fuzz, process

    return process.extractOne(line, text.split("\n"), scorer=fuzz.ratio, score_cutoff=_SAME_WORDS) is not None
