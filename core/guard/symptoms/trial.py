"""A symptom tried on the transcripts, before it is saved. Nothing is written."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lessonloop.catalog.symptoms import Symptom
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.past.reading import PastConversations, Progress
from lessonloop.core.clients.records import ToolResult
from lessonloop.core.guard.symptoms.counting import Counting
from lessonloop.core.guard.symptoms.evidence import Conversation, Evidence, Hit
from lessonloop.core.guard.symptoms.matching import Symptoms
from lessonloop.core.guard.symptoms.rates import Rate, rate_of, where_it_happens
from lessonloop.core.store.scanned import Scanned
from lessonloop.core.store.workspace import Workspace

_TRIED = "tried"


@dataclass
class SymptomTrial:
    conversations: list[Conversation]
    """Those of the projects in which it was seen; all, if it was not."""
    endings: Counter[str]
    """How the calls that it matched ended."""
    is_too_slow: bool

    @property
    def rate(self) -> Rate:
        return rate_of(self.conversations)

    @property
    def samples(self) -> list[Hit]:
        """Each text once, the latest first."""
        hits = sorted(
            (hit for each in self.conversations for hit in each.hits if hit.text), key=lambda hit: hit.at
        )
        return list({hit.text: hit for hit in reversed(hits)}.values())


def try_on_history(
    workspace: Workspace,
    symptom: Symptom,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> SymptomTrial:
    """For a valid symptom. Once `cancelled` says so, the result so far is returned."""

    @cache
    def project_of(folder: str) -> str:
        owner = workspace.project_at(Path(folder.replace("\0", ""))) if folder else None
        return owner.name if owner else folder

    symptoms = Symptoms({_TRIED: symptom})
    counts: dict[str, tuple[Scanned, Counting]] = {}
    endings: dict[object, str] = {}
    for transcript, record in PastConversations(progress=progress):
        if cancelled():
            break
        if (address := transcript.address) not in counts:
            project = project_of(record.cwd)
            scanned = Scanned(address, "", transcript.client, record.conversation or address, project)
            counts[address] = scanned._replace(first_at=record.at), Counting(symptoms, project)
        counting = counts[address][1]
        known = len(counting.hits)
        counting.add(record)
        if len(counting.hits) > known and isinstance(record, ToolResult):
            endings[record.id or len(endings)] = judge(record).how
    evidence = Evidence((scanned, counting.to_stored()) for scanned, counting in counts.values())
    is_too_slow = not all(counting.matcher.counted for _, counting in counts.values())
    return SymptomTrial(
        where_it_happens(evidence.conversations([_TRIED])), Counter(endings.values()), is_too_slow
    )
