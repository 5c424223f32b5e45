"""`stats` over 100 projects, 500 classes and 20,000 incidents should cost about ten times a tenth of that."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.estate import build_estate
from support.isolation import isolate

SIZES = {"a tenth": (10, 50, 2_000), "whole": (100, 500, 20_000)}
ROUNDS = 3
# A new process each time, so that no parsed class is cached. Imports are loaded before the clock starts.
TIMED = """
import sys, time
import lessonloop.core.store.journals, lessonloop.tui.cli.stats
from lessonloop.tui.cli.main import lessonloop
start = time.process_time()
lessonloop(["stats", "--json"], standalone_mode=False)
print(time.process_time() - start, time.process_time())
"""


def measure(projects, classes, incidents):
    """CPU seconds of the work, and of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        isolate(Path(folder))
        estate = build_estate(Path(folder), projects, classes, incidents, listed=1)
        rounds = []
        for _ in range(ROUNDS):
            done = subprocess.run([sys.executable, "-I", "-c", TIMED], capture_output=True, check=True)
            printed, times = done.stdout.splitlines()
            stats = json.loads(printed)
            assert stats["measured"] == len(estate.measured)
            assert stats["undated"] == list(estate.dates.values()).count(None)
            rounds.append(tuple(map(float, times.split())))
        return min(rounds)


if __name__ == "__main__":
    small, large = (measure(*size) for size in SIZES.values())
    print(f"{'CPU time':20} {'a tenth':>9} {'whole':>9}")
    for name, tenth, whole in zip(("stats, the work", "stats, with start-up"), small, large, strict=True):
        print(f"{name:20} {tenth:7.2f} s {whole:7.2f} s {whole / tenth:5.1f}x")
