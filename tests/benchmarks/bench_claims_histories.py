"""The claims audit on real conversations: how much it confirms, how often it speaks, and what it costs.

python tests/benchmarks/bench_claims_histories.py [FOLDER] [--list]

FOLDER, or LESSONLOOP_HISTORIES, holds a folder of transcripts for each project. `--list` also prints every
accusation and question, to be read.
"""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.core.capture.claims.past import claims_judged_in
from lessonloop.core.capture.claims.proposing import note_checks, proposal_from
from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import ToolResult
from support.isolation import isolate

RUN_KINDS = ("tests", "lint", "build")


def audited(folder, named):
    """Each claim once: a forked conversation repeats its past."""
    judged = claims_judged_in(PastConversations([folder]), lambda _: named)
    return list({each.identity: each for each, _, _ in judged}.values())


def checks_by_conversation(folder):
    seen = {}
    for _, record in PastConversations([folder]):
        if isinstance(record, ToolResult):
            note_checks(seen.setdefault(record.conversation, {}), record)
    return seen


def parse_every_line(folder):
    for path in folder.rglob("*.jsonl"):
        with path.open("rb") as file:
            for line in file:
                with suppress(ValueError):
                    json.loads(line)


def questions_in(claims):
    return len({(each.session, each.agent) for each in claims if each.needs_question})


def measure(folder, show_each):
    started = time.process_time()
    parse_every_line(folder)
    parsed = time.process_time()
    claims = audited(folder, {})
    counts = Counter(parsing=parsed - started, auditing=time.process_time() - parsed)
    seen, runs = checks_by_conversation(folder), [each for each in claims if each.kind in RUN_KINDS]
    counts.update(
        conversations=len(seen),
        claims=len(runs),
        confirmed=sum(each.verdict == "confirmed" for each in runs),
        accusations=sum(each.verdict == "contradicted" for each in claims),
        questions=questions_in(claims),
        with_checks=questions_in(audited(folder, proposal_from(seen.values()))),
    )
    for each in claims:
        if show_each and (each.needs_question or each.verdict == "contradicted"):
            print(f"  {each.verdict} {each.session}: “{each.claim}” {each.evidence['summary']}")
    return counts


def show(name, counts):
    print(
        "{name}: {conversations} conversations; {confirmed} of {claims} test, lint and build claims "
        "confirmed ({share:.0%}); {accusations} accusations; {questions} questions, and {with_checks} with "
        "the proposed checks named; {ratio:.1f}x of json.loads".format_map(
            Counter(
                name=name,
                share=counts["confirmed"] / max(1, counts["claims"]),
                ratio=counts["auditing"] / max(0.001, counts["parsing"]),
                **counts,
            )
        )
    )


def main(*arguments):
    given = [each for each in arguments if each != "--list"] or [os.environ.get("LESSONLOOP_HISTORIES", "")]
    if not (given[0] and os.path.isdir(given[0])):
        print("Skipped: give the folder of the histories, or set LESSONLOOP_HISTORIES.")
        return
    projects, total = sorted(each for each in Path(given[0]).resolve().iterdir() if each.is_dir()), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        for project in projects:
            show(project.name, counts := measure(project, "--list" in arguments))
            total.update(counts)
    show("All", total)


if __name__ == "__main__":
    main(*sys.argv[1:])
