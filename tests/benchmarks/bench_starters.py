"""How often the starter classes speak in real conversations.

python tests/benchmarks/bench_starters.py FOLDER [--list]

FOLDER has a folder of transcripts for each project. With --list, each call that got a question is printed.
"""

import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.secrets import mask
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.core.guard.starters import offered_starters
from lessonloop.core.store.workspace import Workspace
from support.isolation import isolate


def replay(project, rows):
    """The number of conversations, and each event that got a question with the names of its classes."""
    names, asked = {row.new.id: row.name for row in rows}, []

    def watch(event, verdict):
        if classes := {names[each.class_id] for each in verdict.firings if each.outcome == "asked"}:
            asked.append((event, classes))

    report = backtest(Workspace(), [row.new for row in rows], [project], watch=watch)
    return report, asked


def main(folder, is_listed):
    rows, rates, by_class = offered_starters(Workspace().catalog()), [], Counter()
    print(f"{'project':32}{'conversations':>14}{'calls':>8}{'questions':>11}{'a conversation':>16}")
    for project in sorted(each for each in folder.iterdir() if each.is_dir()):
        report, asked = replay(project.resolve(), rows)
        if not report.conversations:
            continue
        rates.append(len(asked) / report.conversations)
        print(f"{project.name:32}{report.conversations:14}{report.calls:8}{len(asked):11}{rates[-1]:16.3f}")
        for event, classes in asked:
            by_class.update(classes)
            if is_listed:
                print(f"    {', '.join(classes)}: {shorten(mask(f'{event.path} {event.call_text}'), 200)}")
    if not rates:
        sys.exit(f"{folder} has no folder with transcripts.")
    print(f"\nQuestions a conversation: median {statistics.median(rates):.3f}, highest {max(rates):.3f}")
    print(", ".join(f"{row.name} {by_class[row.name]}" for row in rows))


if __name__ == "__main__":
    if not sys.argv[1:]:
        print("Skipped: it needs a folder of real conversations.\n", __doc__)
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        main(Path(sys.argv[1]), "--list" in sys.argv)
