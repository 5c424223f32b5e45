"""A first scan should take at most 1.8 times as long as parsing every line with `json.loads`, stay under
250 MB, and grow in step with the history. A scan with nothing new should take under a twentieth of it.

    python tests/benchmarks/bench_scan.py FOLDER [TIMES]

FOLDER holds real transcripts. TIMES (10) is the size of the larger history, which is made from it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from lessonloop.core.capture.scan.run import scan
from lessonloop.core.clients.past.sources import sources_at
from lessonloop.core.store.workspace import Workspace
from support.isolation import isolate
from support.site import PROGRAM

ROUNDS = 3
PARSE = """
import json, sys
for path in json.load(sys.stdin):
    with open(path, "rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""
IDS = re.compile(rb'("(?:id|uuid|sessionId|tool_use_id|call_id|callID|turn_id)": ?")')


def measured(command, given=b""):
    """Seconds on the clock, CPU seconds of all its processes, and the megabytes of the largest."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    with process.stdin:
        process.stdin.write(given)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, command
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def one_round(folder, paths):
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        command = [*PROGRAM, "scan", str(folder), "--json"]
        parsing = measured([sys.executable, "-I", "-c", PARSE], json.dumps(paths).encode())
        first, again, start_up = measured(command), measured(command), measured([*PROGRAM, "scan", "--help"])
        start = time.process_time()
        assert not scan(Workspace(), [folder]).read
        return {
            "json.loads, CPU s": parsing[1],
            "first scan, CPU s": first[1],
            "first scan / json.loads, CPU": first[1] / parsing[1],
            "first scan / json.loads, clock": first[0] / parsing[0],
            "largest process, MB": first[2],
            "nothing new / first, the whole command": again[1] / first[1],
            "  of which the program's start": start_up[1] / first[1],
            "nothing new / first, in a running program": (time.process_time() - start) / first[1],
        }


def report(title, folder, rounds):
    paths = [source.address for source in sources_at([folder], []) if os.path.isfile(source.address)]
    print(f"{title}: {len(paths):,} transcripts, {sum(map(os.path.getsize, paths)) / 1e6:,.0f} MB")
    results = [one_round(folder, paths) for _ in range(rounds)]
    medians = {name: median(each[name] for each in results) for name in results[0]}
    for name, value in medians.items():
        print(f"  {name:44}{value:8.3f}")
    return paths, medians["first scan, CPU s"]


def main(folder=None, times="10"):
    if folder is None or not hasattr(os, "wait4"):
        print("Skipped: this needs a folder of real transcripts, and Linux or macOS.")
        return
    paths, seconds = report("The history", Path(folder).absolute(), ROUNDS)
    if int(times) > 1:
        with tempfile.TemporaryDirectory() as larger:
            for number, path in enumerate(paths):
                # With other ids, or the copies would count as one conversation.
                pieces = IDS.split(Path(path).read_bytes())
                starts, rests = pieces[1::2], pieces[2::2]
                for copy in range(int(times)):
                    renamed = (
                        b"%b%d-%b" % (start, copy, rest) for start, rest in zip(starts, rests, strict=True)
                    )
                    Path(larger, f"{copy}-{number}.jsonl").write_bytes(pieces[0] + b"".join(renamed))
            _, more = report(f"{times} times the history", Path(larger), 1)
        print(f"The first scan took {more / seconds:.1f} times as long.")


if __name__ == "__main__":
    main(*sys.argv[1:])
