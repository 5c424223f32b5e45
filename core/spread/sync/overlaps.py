"""What both sides of a merge did alike. It is in the files once, so an undo would take it from both."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.home import CATALOG, REFERENCES
from lessonloop.core.spread.sync.merging import text_at
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.git import Repository
from lessonloop.core.store.steps import ChangeClass, Step
from lessonloop.core.store.workspace import Workspace

MOST_NAMED = 5


@dataclass
class Overlaps:
    workspace: Workspace
    repository: Repository
    catalog_name: str
    keys: dict[str, list[int]] = field(default_factory=dict)
    """Those that both sides gave out, each with our decisions that did."""
    _files: dict[tuple[str, str], Catalog] = field(default_factory=dict)

    def note(self, old_head: str, new_head: str, *, merged_here: bool) -> None:
        """Also in a teammate's merges: whoever published first learns of an overlap only from those."""
        standing = [each for each in self.workspace.log.standing() if each.commit]
        if not (standing or merged_here):
            return
        merges = self.repository.run("rev-list", "--merges", "--parents", new_head, f"^{old_head}", "--")
        for merge, left, right, *_ in map(str.split, merges.splitlines()):
            listed = self.repository.run("rev-list", "--left-right", f"{left}...{right}", "--").split()
            other_side = {line[1:]: right if line[0] == "<" else left for line in listed}
            ours = [(each, other_side[each.commit]) for each in standing if each.commit in other_side]
            if ours or (merged_here and merge == new_head):
                base = self.repository.attempt("merge-base", left, right)[1]
                self._note_keys(base, left, right, [decision for decision, _ in ours])
                for decision, theirs in ours:
                    self._note_decision(decision, base, theirs)

    @property
    def remarks(self) -> Iterator[str]:
        if not self.keys:
            return
        named = ", ".join(list(self.keys)[:MOST_NAMED])
        more = f" and {len(self.keys) - MOST_NAMED} more" if len(self.keys) > MOST_NAMED else ""
        numbers = sorted({number for each in self.keys.values() for number in each}, reverse=True)
        undos = ", ".join(f"`lessonloop undo {number}`" for number in numbers)
        way = f"{undos}, then sort again" if numbers else "change it in the journal and the references"
        yield (
            f"You and a teammate both gave out {named}{more}, and a key counts as one incident. "
            f"If these are two incidents, agree who takes a new number. If you do: {way}."
        )

    def _note_keys(self, base: str, left: str, right: str, ours: list[Decision]) -> None:
        old, first, second = map(self._cited, (base, left, right))
        for folded, key in first.items():
            if folded in second and folded not in old:
                self.keys[key] = [each.number for each in ours if folded in map(str.casefold, each.keys)]

    def _cited(self, commit: str) -> dict[str, str]:
        plain = ("-h", "-I", "--no-color", "--no-line-number", "--no-column", "--max-depth=0")
        text = (
            self.repository.attempt("grep", *plain, "-e", ":", commit, "--", ":(glob)*.md")[1]
            if commit
            else ""
        )
        return {key.folded: str(key) for key in find_keys(text)}

    def _note_decision(self, decision: Decision, base: str, theirs: str) -> None:
        entries: dict[str, list[str]] = {}
        whole = False
        for step in (each for each in decision.file_steps if each.is_committed):
            common, other = self._file(base, step), self._file(theirs, step)
            if isinstance(step, ChangeClass) and step.before and (added := _added_entries(step)):
                their_class = other.find(step.class_id)
                if same := [each for each in added if their_class and each in _entries(their_class)]:
                    entries[step.class_id] = same
            elif step.is_applied(other.text) and not step.is_applied(common.text):
                whole = True
        if entries or whole:
            self.workspace.log.write("shared", decision.number, entries=entries, whole=whole)

    def _file(self, commit: str, step: Step) -> Catalog:
        """The step's file at that commit, parsed at most once however many decisions ask."""
        name = self.catalog_name if step.file == CATALOG else step.file.removeprefix(f"{REFERENCES}/")
        if (commit, name) not in self._files:
            self._files[commit, name] = Catalog(text_at(self.repository, commit, name))
        return self._files[commit, name]


def _entries(error_class: ErrorClass) -> list[str]:
    listed = error_class.value("manifestations")
    return [listed[slice(*entry.span)] for entry in error_class.manifestations]


def _added_entries(step: ChangeClass) -> list[str]:
    old = set(_entries(ErrorClass(step.before)))
    return [each for each in _entries(ErrorClass(step.after)) if each not in old]
