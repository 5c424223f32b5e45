"""How often each drafted rule was broken in the project's past conversations.

A breach is counted as a symptom is. The counts of each transcript are kept, so they outlive it.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.symptoms import Symptom, as_symptom, symptom_id, symptom_problems
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base import location
from lessonloop.core.base.files import read_state, write_state
from lessonloop.core.clients.past.reading import Progress, open_transcript, records_in
from lessonloop.core.clients.past.sources import own_sources, sources_at
from lessonloop.core.clients.transcript import Source
from lessonloop.core.guard.symptoms.counting import Counting
from lessonloop.core.guard.symptoms.evidence import FORMAT, PART, Evidence
from lessonloop.core.guard.symptoms.matching import Symptoms
from lessonloop.core.guard.symptoms.rates import rate_of
from lessonloop.core.spread.instructions.audit import Audit
from lessonloop.core.spread.instructions.rules import Breaches, Instruction
from lessonloop.core.store.scanned import Scanned, folder_of, make_private_file, stored_parts
from lessonloop.core.store.workspace import Project, Workspace

NOISY_SHARE = 0.2
"""An advisor's draft that matches more of its tool's calls than this is not checking the rule."""

_SAMPLES = 5
_FEWEST_CALLS_TO_JUDGE = 20


class _Counts(NamedTuple):
    """Of one transcript. One that belongs to another project has no `stored`."""

    scanned: Scanned
    tried: list[str]
    stored: dict[str, Any] | None


def count_breaches(
    workspace: Workspace,
    audit: Audit,
    paths: Sequence[Path] = (),
    progress: Progress = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> None:
    """Sets each drafted rule's `breaches`. `paths` are read in the place of the project's own transcripts."""
    drafted = [rule for rule in audit.rules if rule.draft]
    tables = {symptom_id(each): each for rule in drafted for each in _symptoms_of(rule)}
    history = _History(workspace, audit.project, paths, audit.problems)
    if not tables:
        return
    counts = history.count(Symptoms(tables), progress, cancelled)
    if not cancelled():
        evidence = Evidence((each.scanned, each.stored) for each in counts if each.stored)
        for rule in drafted:
            _judge(rule, evidence)


def _symptoms_of(rule: Instruction) -> list[Symptom]:
    """Its breach, and where there is one, what the breaches are a part of."""
    assert rule.draft
    breach = as_symptom(rule.draft.trigger)
    whole = {"before": ("on", "tools", "command"), "advisor": ("on", "tools")}.get(rule.draft.shape, ())
    chance = {key: value for key, value in breach.items() if key in whole}
    return [breach, chance] if chance and not symptom_problems(chance) else [breach]


def _judge(rule: Instruction, evidence: Evidence) -> None:
    assert rule.draft
    broken, *wholes = (evidence.conversations({symptom_id(each)}) for each in _symptoms_of(rule))
    if not broken:
        return
    spans = [(0.0, float("inf"))]
    if rule.written:
        spans += [(0.0, rule.written.timestamp()), (rule.written.timestamp(), float("inf"))]
    total, *split = (rate_of(broken, *span) for span in spans)
    chances = tuple(rate_of(whole, *span).occurrences for whole in wholes for span in spans)
    hits = sorted((hit for each in broken for hit in each.hits if hit.text), key=lambda hit: -hit.at)
    samples = list(dict.fromkeys(hit.text for hit in hits))[:_SAMPLES]
    if rule.draft.shape == "advisor":
        calls, chances = sum(chances[:1]), ()
        if calls >= _FEWEST_CALLS_TO_JUDGE and total.occurrences > NOISY_SHARE * calls:
            rule.drop_draft(f"it matches {total.occurrences:,} of {calls:,} past calls.")
            return
    rule.breaches = Breaches(total, (split[0], split[1]) if split else None, chances, samples)


class _History:
    def __init__(
        self, workspace: Workspace, project: Project, paths: Sequence[Path], problems: list[str]
    ) -> None:
        self._project = project
        self._problems = problems
        folder = location.comparable(str(project.folder))
        self._folders = {location.comparable(str(each.folder)): each.name for each in workspace.registered()}
        self._folders[folder] = project.name
        self._file = None if paths else folder_of(workspace) / f"breaches-{digest(str(FORMAT), folder)}.json"
        self._sources = {each.address: each for each in sources_at(paths, problems)}
        self._is_ours = dict.fromkeys(self._sources, True)
        if not paths:
            self._find_own(workspace)

    def _find_own(self, workspace: Workspace) -> None:
        self._sources = {each.address: each for each in own_sources([])}
        for each, _ in stored_parts(workspace, PART):
            is_ours = self._is_ours[each.address] = each.project == self._project.name
            if is_ours and each.is_given:
                self._sources.setdefault(each.address, Source(each.address, 1, each.stamp))

    def count(
        self, symptoms: Symptoms, progress: Progress, cancelled: Callable[[], bool]
    ) -> Iterable[_Counts]:
        known: dict[str, _Counts] = read_state(self._file, _from_stored, {}) if self._file else {}
        wanted = sorted(symptoms.active)
        due = [each for each in self._sources.values() if self._is_due(each, known.get(each.address), wanted)]
        done, total = 0, sum(each.size for each in due)
        for source in due:
            if cancelled():
                break
            progress(done, total)
            try:
                known[source.address] = self._read(source, symptoms, wanted)
            except Refusal as refusal:
                # A client deletes its old transcripts, and that is no problem.
                if self._file is None:
                    self._problems.append(str(refusal))
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
                self._problems.append(
                    f"{source.address} was passed over: it caused a {type(error).__name__}."
                )
            done += source.size
        if due and self._file:
            try:
                make_private_file(self._file)
                write_state(self._file, known)
            except Refusal as refusal:
                self._problems.append(str(refusal))
        return [each for address, each in known.items() if self._is_ours.get(address, True)]

    def _is_due(self, source: Source, known: _Counts | None, wanted: list[str]) -> bool:
        is_ours = self._is_ours.get(source.address)
        if is_ours is False or known is None:
            return is_ours is not False
        is_changed = known.scanned.stamp != source.stamp
        if known.stored is None:
            return bool(is_ours) or (is_changed and not known.scanned.conversation)
        return is_changed or not set(wanted) <= set(known.tried)

    def _read(self, source: Source, symptoms: Symptoms, wanted: list[str]) -> _Counts:
        scanned, counting = Scanned(source.address, source.stamp), Counting(symptoms, self._project.name)
        for record in records_in(open_transcript(source.address)):
            if not scanned.conversation:
                scanned = scanned._replace(
                    conversation=record.conversation or source.address, first_at=record.at
                )
                owner = location.project_at(record.cwd.replace("\0", ""), self._folders)[0]
                if not self._is_ours.get(source.address, owner == self._project.name):
                    return _Counts(scanned, wanted, None)
            counting.add(record)
        return _Counts(scanned, wanted, counting.to_stored())


def _from_stored(stored: Any) -> dict[str, _Counts]:
    return {address: _Counts(Scanned(*scanned), *rest) for address, (scanned, *rest) in stored.items()}
