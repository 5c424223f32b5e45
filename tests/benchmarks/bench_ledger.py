"""The hook at a start with short and with long ledgers, and on a call with and without a check.

python tests/benchmarks/bench_ledger.py [ROUNDS]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.core.guard.checks.listing import checks_in, trust_checks
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from support.hook import HOOK, Agent, armed_class, write_catalog
from support.isolation import isolate
from support.ledgers import dissonance, win

RATIOS = [
    ("start, 50 MB ledgers", "start, 0.5 MB ledgers"),
    ("no match, 50 checks", "no match, 50 patterns"),
    ("a green check", "its script alone"),
]


def home_with(folder, megabytes=0, **keys):
    (folder / "shop" / "audit").mkdir(parents=True)
    workspace = Workspace(folder / "home")
    register(workspace, folder / "shop")
    for name, entry in (("wins", win()), ("dissonance", dissonance())):
        line = json.dumps(entry | {"ts": datetime.now().isoformat()}).encode() + b"\n"
        (folder / "shop" / "audit" / f"{name}.jsonl").write_bytes(line * int(megabytes * 2**20 / len(line)))
    classes = (armed_class(number, pattern=rf"\bdeploy{number}\b", **keys) for number in range(1, 51))
    write_catalog(workspace.catalog_path, *classes)
    if keys:
        trust_checks(workspace, checks_in(workspace))
    return [*HOOK, "--home", str(workspace.home)], Agent(folder / "shop")


def main(rounds="30"):
    with tempfile.TemporaryDirectory() as folder:
        isolate(scratch := Path(folder))
        script = [sys.executable, "-I", "-c", "pass"]
        (short, first), (long, second) = home_with(scratch / "a", 0.5), home_with(scratch / "b", 50)
        checked, third = home_with(scratch / "c", check=script)
        cases = {
            "start, 0.5 MB ledgers": (short, first.payload("SessionStart")),
            "start, 50 MB ledgers": (long, second.payload("SessionStart")),
            "no match, 50 patterns": (short, first.shell_payload("git status")),
            "no match, 50 checks": (checked, third.shell_payload("git status")),
            "its script alone": (script, {}),
            "a green check": (checked, third.shell_payload("deploy7")),
        }
        times = {name: [] for name in cases}
        for _ in range(int(rounds) + 1):
            for name, (command, payload) in cases.items():
                started = time.perf_counter()
                done = subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True)
                times[name].append(time.perf_counter() - started)
                assert (bool(done.stdout), done.stderr) == (name.startswith("start"), b""), done
    for name, against in RATIOS:
        ratio = statistics.median(a / b for a, b in zip(times[name][1:], times[against][1:], strict=True))
        print(f"{name}: {statistics.median(times[name][1:]) * 1000:.1f} ms, {ratio:.2f}x of '{against}'")


if __name__ == "__main__":
    main(*sys.argv[1:])
