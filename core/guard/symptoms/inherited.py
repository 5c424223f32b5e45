"""Counts for transcripts that cannot be read again: a finding's symptom inherits its occurrences."""

import json
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import astuple

from lessonloop.catalog.dates import seconds_of
from lessonloop.catalog.symptoms import symptom_id
from lessonloop.core.guard.symptoms.evidence import FORMAT, PART, Hit
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.scanned import ScanStore


def inherit_counts(
    store: ScanStore, findings: Sequence[Finding], symptoms: Collection[str], at_hand: Container[str]
) -> None:
    """`symptoms` are the ids of the catalog's, and `at_hand` has the transcripts that this scan reads.

    A client may delete the conversations behind a finding before its class is founded. With no count of
    them, the mistake would seem never to have happened, and no fix could be shown to hold.
    """
    heirs = {
        name: each for each in findings if each.symptom and (name := symptom_id(each.symptom)) in symptoms
    }
    if not heirs:
        return
    hits: dict[tuple[str, str], list[Hit]] = defaultdict(list)
    for name, finding in heirs.items():
        for transcript, hit in _hits_of(finding, name):
            hits[name, transcript].append(hit)
    changed, versions = [], store.versions()
    for scanned, stored in store.parts(PART):
        if scanned.address in at_hand or stored.get("format") != FORMAT:
            continue
        names = [
            name
            for name, finding in heirs.items()
            if name not in stored["counted"] and scanned.project in finding.projects
        ]
        if names:
            stored["counted"] += names
            stored["hits"] += [astuple(hit) for name in names for hit in hits[name, scanned.address]]
            times = map(seconds_of, (scanned.first_at, scanned.last_at))
            stored["times"] = stored["times"] or sorted(set(filter(None, times)))
            # The version stays, so that the transcript is counted afresh if it can be read after all.
            changed.append((scanned, {PART: (versions[PART, scanned.address], json.dumps(stored).encode())}))
    store.put(changed)


def _hits_of(finding: Finding, name: str) -> Iterator[tuple[str, Hit]]:
    """Only the whole cost is known, so each gets an equal share."""
    cost, count = finding.cost, len(finding.occurrences)
    for number, each in enumerate(finding.occurrences):
        if at := seconds_of(each.at):
            calls, seconds = ((total + number) // count for total in (cost.calls, cost.seconds))
            yield each.transcript, Hit(name, each.call, at, calls, seconds, number < cost.interventions)
