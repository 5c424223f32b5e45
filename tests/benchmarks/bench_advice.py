"""Moving in the inbox with advice on every lesson, and during a consultation, beside moving with none.

The advisor is a scripted command, so this says nothing of a model's speed or accuracy. POSIX only.
"""

import os
import random
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench_workbench import KEYS, WORKBENCH, Terminal, lay_out

from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.book import keep, key_of
from lessonloop.core.triage.advice.opinion import Advice
from support.advisor import scripted_advisor

LESSONS, ROUNDS = 10_000, 3


def moving(first_keys=()):
    """Each key's time in ms."""
    terminal, chance, times = Terminal(WORKBENCH), random.Random(2), []
    terminal.wait_for(0)
    terminal.rest(5)
    for key in first_keys:
        os.write(terminal.fd, key.encode())
        terminal.rest(2)
    for row in range(1, KEYS + 1):
        times.append(terminal.press("j", row))
        terminal.rest(chance.uniform(0.06, 0.2))
    terminal.close()
    return times


def measure(workspace):
    """In turns, so that a busy moment of the machine falls on all three alike."""
    scripted_advisor(workspace, {"opinions": {}, "sleep": 2})
    advice = Advice("class", "The cause, in one line of about the usual length.", ("C-001", "C-002"))
    on_all = {key_of(each.text): advice for each in open_lessons(workspace).lessons}
    times = {"no advice": [], "while asking": [], "all advised": []}
    for _ in range(ROUNDS):
        times["no advice"] += moving()
        times["while asking"] += moving("vy")
        keep(workspace, on_all, workspace.catalog())
        times["all advised"] += moving()
        (workspace.state / "cache" / "advice.jsonl").unlink()
    return {
        name: (statistics.median(each), statistics.quantiles(each, n=20)[-1]) for name, each in times.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder), LESSONS)
        results = measure(Workspace())
    print(f"Moving among {LESSONS:,} lessons")
    usual, usual_slow = results["no advice"]
    for name, (median, slow) in results.items():
        ratios = f"{median / usual:4.2f}x, {slow / usual_slow:4.2f}x"
        print(f"  {name:13} median {median:5.1f} ms, p95 {slow:5.1f} ms  {ratios}")
