"""A first harvest should grow in step with the estate, and one with nothing new cost under a fifth."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from lessonloop.core.capture.harvest.run import harvest
from lessonloop.core.store.journals import parse_journal
from lessonloop.core.store.workspace import Workspace
from support.estate import build_estate
from support.isolation import isolate
from support.site import PROGRAM

ROUNDS = 3
SIZES = {"tenth": (10, 50, 2000), "whole": (100, 500, 20_000)}
WAYS = {
    "in process": lambda: harvest(Workspace()),
    "as a command": lambda: subprocess.run([*PROGRAM, "harvest"], check=True, capture_output=True),
}
REPEATED = [
    " ",
    "*",
    "#",
    "(",
    "[",
    "1",
    "W-1 ",
    "+W-1",
    "\n### W-1 — a",
    "\n**W-1, update**\n",
    "\n**A**: 1",
    "\n| a ",
]


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def one_round(folder, size, work):
    isolate(folder)
    estate = build_estate(folder, *size)
    first, again = seconds(work), seconds(work)
    inboxes = map(estate.workspace.inbox, estate.workspace.projects())
    assert sum(len(inbox.read().lessons) for inbox in inboxes) == len(estate.unlisted)
    return first, again


def main(root):
    print(f"100 projects, 500 classes, 20,000 incidents, half of them unlisted; best of {ROUNDS}")
    for way, work in WAYS.items():
        rounds = [
            {name: one_round(root / f"{way}{name}{number}", size, work) for name, size in SIZES.items()}
            for number in range(ROUNDS)
        ]
        tenth, first, again = (
            min(each[name][run] for each in rounds)
            for name, run in (("tenth", 0), ("whole", 0), ("whole", 1))
        )
        print(
            f"{way:13} first {first:.2f} s = {first / tenth:.1f}x a tenth ({tenth:.2f} s); "
            f"nothing new {again:.3f} s = {again / first:.1%} of the first"
        )
    times = {
        piece: [
            seconds(parse_journal, f"### W-1 — a\n{piece * (size // len(piece))}x", "p")
            for size in (10**5, 10**6)
        ]
        for piece in REPEATED
    }
    slowest = max(times, key=lambda piece: times[piece][1])
    small, large = times[slowest]
    print(f"1 MB of odd text, slowest {slowest!r}: {large:.2f} s = {large / small:.1f}x 100 kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
