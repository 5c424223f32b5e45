"""Undos that git took back: the files show again what the log says was undone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import find_keys
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import CATALOG, JOURNALS
from lessonloop.core.store.decision_log import RESTORE, Decision
from lessonloop.core.store.steps import ChangeClass, Step
from lessonloop.core.store.workspace import Workspace

Subject = tuple[str, str]
"""What a step changes: a project and a file, or no project and a class's id."""
Owned = tuple[Decision, Step]


def subject_of(step: Step) -> Subject:
    return ("", step.class_id) if isinstance(step, ChangeClass) else (step.project, step.file)


def keys_in(text: str) -> set[str]:
    return {key.folded for key in find_keys(text)}


def adds_only_incidents(decision: Decision) -> bool:
    """Most decisions do. Their keys tell whether the files show them, so their steps need not be read."""
    return bool(decision.keys) and all(
        file == CATALOG or file in JOURNALS.values() for _, file in decision.files
    )


class Texts:
    """The files, each read once."""

    def __init__(self, workspace: Workspace) -> None:
        self.file = cache(lambda project, file: TextFile.read(workspace.path(project, file)).text)
        self.catalog = cache(workspace.catalog)
        self.listed = cache(lambda: keys_in(self.catalog().text))
        self.mended: dict[Subject, str] = {}
        """As they will read once the lost undos are restored."""

    def of(self, step: Step) -> str:
        """Its subject's text. A class stands alone, which spares parsing the catalog for each step."""
        if (subject := subject_of(step)) in self.mended:
            return self.mended[subject]
        if not isinstance(step, ChangeClass):
            return self.file(*subject)
        found = self.catalog().find(step.class_id)
        return found.source if found else ""


def lost_undos(workspace: Workspace, texts: Texts | None = None) -> dict[int, list[Step]]:
    """By the undo's number, the steps that would make it hold again."""
    lost: dict[int, list[Step]] = {}
    for undo, step in _Search(workspace, texts or Texts(workspace)).run():
        lost.setdefault(undo.number, []).append(step)
    return lost


class _Search:
    def __init__(self, workspace: Workspace, texts: Texts) -> None:
        self._history = workspace.log.history()
        self._decisions = workspace.log.decisions
        self._texts = texts
        self._headings = cache(lambda *place: set(re.findall(r"\n#+ (\S+)", "\n" + texts.file(*place))))

    def run(self) -> list[Owned]:
        doubtful: dict[Subject, list[Owned]] = defaultdict(list)
        for undo in (each for each in self._history if each.undoes and not each.is_given_up):
            # A file that cannot be read is reported elsewhere.
            with suppress(Refusal):
                for step in [] if self._plainly_holds(undo) else self._steps(undo):
                    doubtful[subject_of(step)].append((undo, step))
        lost: list[Owned] = []
        for subject, owned in doubtful.items():
            with suppress(Refusal):
                lost += self._lost_among(subject, owned)
        return lost

    def _plainly_holds(self, undo: Decision) -> bool:
        undone = self._decisions[undo.undoes]
        return adds_only_incidents(undone) and not any(
            key.folded in self._texts.listed()
            or any(key.label in self._headings(*place) for place in undone.files if place[0] == key.project)
            for key in find_keys(" ".join(undone.keys))
        )

    def _steps(self, decision: Decision) -> list[Step]:
        """An undo logs no step for what was already gone, but a stash can bring that back too."""
        logged = set(map(subject_of, decision.file_steps))
        undone = self._decisions[decision.undoes].file_steps if decision.undoes else []
        gone = [step.inverse() for step in reversed(undone) if subject_of(step) not in logged]
        return decision.file_steps + gone

    def _lost_among(self, subject: Subject, owned: list[Owned]) -> Iterator[Owned]:
        """Restoring one undo can show that the next one is lost too."""
        text = self._texts.of(owned[0][1])
        while suspects := [each for each in owned if _is_reversed(each[1], text)]:
            unexplained = self._unexplained(subject, suspects, text)
            found = next((each for each in suspects if each in unexplained), None)
            if found is None:
                return
            yield found
            owned.remove(found)
            text = self._texts.mended[subject] = _tried(found[1], text)

    def _unexplained(self, subject: Subject, suspects: list[Owned], text: str) -> list[Owned]:
        """A later decision may have made the same change again, so the later ones are rewound first."""
        keys = {key for each in suspects for key in _keys_changed(*each)}
        unexplained = []
        for decision in reversed(self._changing.get(subject, ())):
            if decision.number < suspects[0][0].number:
                break
            made = self._decisions[decision.undoes or decision.number]
            is_plain = adds_only_incidents(made) and "recurrences" not in made.details
            if is_plain and keys.isdisjoint(map(str.casefold, made.keys)):
                continue
            for step in reversed([each for each in self._steps(decision) if subject_of(each) == subject]):
                if decision.undoes and _is_reversed(step, text):
                    unexplained.append((decision, step))
                else:
                    text = _tried(step.inverse(), text)
        return unexplained

    @cached_property
    def _changing(self) -> dict[Subject, list[Decision]]:
        """Those that may have changed each subject. A restore only repeats others."""
        changing: dict[Subject, list[Decision]] = defaultdict(list)
        find = self._texts.catalog().find
        for decision in (each for each in self._history if each.action != RESTORE):
            made = self._decisions[decision.undoes or decision.number]
            subjects = {*made.files, *(("", each) for each in decision.classes)}
            if decision.undoes and any(each and each.heir for each in map(find, decision.classes)):
                # It may have taken a key from the heirs, which it does not name.
                subjects.update(map(subject_of, decision.file_steps))
            for subject in subjects:
                changing[subject].append(decision)
        return changing


def _is_reversed(step: Step, text: str) -> bool:
    return not step.is_applied(text) and step.inverse().is_applied(text)


def _tried(step: Step, text: str) -> str:
    """The text after the step, or as it is if the step does not fit."""
    try:
        return step.applied_to(text) or ""
    except Refusal:
        return text


def _keys_changed(undo: Decision, step: Step) -> set[str]:
    listed = keys_in(step.before) ^ keys_in(step.after) if isinstance(step, ChangeClass) else set()
    return listed | keys_in(" ".join(undo.keys))
