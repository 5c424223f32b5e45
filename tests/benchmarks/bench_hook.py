"""The whole hook process, from a wheel in a scratch environment, against a bare Python in the same run.

python tests/benchmarks/bench_hook.py [ROUNDS]
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.core.base.home import Places
from lessonloop.core.dispatch.dispatcher import dispatch
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from support.hook import armed_class, recorded, write_catalog
from support.isolation import isolate

ROOT = Path(__file__).resolve().parents[2]

COMMAND = (
    "cd services/api && git status --short && python -m pytest tests/test_orders.py -q 2>&1 | tee run.log"
)
SHAPES = [
    {"pattern": r"\bWORD\s+(?:drop|purge)\b"},
    {"pattern": r"--(?:WORD|no-WORD)\b", "mode": "ask"},
    {"pattern": [r"\bgit\b", r"\bWORD\b"], "unless_text": "--dry-run"},
    {"pattern": r"(?i)WORD\.(?:py|sh)\b", "unless_ran": r"WORD.*--help"},
    {"pattern": r"WORD\s*=\s*False", "tools": ["write"], "path": "*.py"},
    {"pattern": r"\bWORD ship\b", "unless_ran": "WORD check", "within": "edit", "edited": "*.py"},
    {"adds": r"\bWORD\(", "tools": ["write"], "unless_wrote": "tests/"},
    {"pattern": "WORD", "tools": ["mcp__db__*"]},
]


def installed_python(scratch):
    source = scratch / "source"
    source.mkdir()
    for name in ("catalog", "core", "tui"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    venv.create(scratch / "env", with_pip=True, symlinks=sys.platform != "win32")
    python = scratch / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, source], check=True)
    subprocess.run([*pip, "install", *scratch.glob("*.whl")], check=True)
    return str(python)


def home_with(triggers, scratch):
    workspace, chance = Workspace(scratch / f"home-{triggers}"), random.Random(1)
    register(workspace, scratch)
    classes = [armed_class(1, pattern=r"\brm\s+-\w*r\w*\s", mode="block")]
    for number in range(2, triggers + 1):
        word = "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7))
        shape = json.loads(json.dumps(SHAPES[number % len(SHAPES)]).replace("WORD", word))
        classes.append(armed_class(number, **shape))
    write_catalog(workspace.catalog_path, *classes)
    return str(workspace.home)


def main(rounds="60"):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        python = installed_python(scratch)
        isolate(scratch)
        small, large = home_with(200, scratch), home_with(2000, scratch)

        def payload(session, tool_input, tool="Bash"):
            fields = {"cwd": folder, "session_id": session, "tool_name": tool, "tool_input": tool_input}
            return json.dumps(recorded("PreToolUse-Bash", **fields, tool_use_id="CALL-ID")).encode()

        def hook(home):
            return [python, "-I", "-m", "lessonloop.core.hook", "--home", home]

        for number in range(5000):
            call = payload("long", {"file_path": f"{folder}/src/module_{number}.py"}, "Read")
            dispatch(Places(small), call.replace(b"CALL-ID", b"earlier-%d" % number))
        usual = {"command": COMMAND}
        cases = {
            "baseline": ([python, "-I", "-S", "-c", "import json,re"], b""),
            "200 triggers, no match": (hook(small), payload("short", usual)),
            "200 triggers, a match": (hook(small), payload("match", {"command": "rm -rf build"})),
            "2,000 triggers, no match": (hook(large), payload("short", usual)),
            "200 triggers, after 5,000 calls": (hook(small), payload("long", usual)),
        }
        times = {name: [] for name in cases}
        for number in range(int(rounds) + 1):
            for name, (command, data) in cases.items():
                started = time.perf_counter()
                call = data.replace(b"CALL-ID", b"call-%d" % number)
                done = subprocess.run(command, input=call, capture_output=True, check=True)
                times[name].append(time.perf_counter() - started)
                assert (bool(done.stdout), done.stderr) == (name.endswith("a match"), b""), done
    report(times)


def report(times):
    """Each round runs every case, so a ratio within a round is little moved by other load."""
    baseline, usual, match, many, long = times
    print(f"{baseline}: {statistics.median(times[baseline][1:]) * 1000:.1f} ms")
    for name, against, limit in (
        (usual, baseline, 1.5),
        (match, baseline, 2.5),
        (many, usual, 2.0),
        (long, usual, 1.1),
    ):
        ratio = statistics.median(a / b for a, b in zip(times[name][1:], times[against][1:], strict=True))
        milliseconds = statistics.median(times[name][1:]) * 1000
        print(f"{name}: {milliseconds:.1f} ms, {ratio:.2f}x of '{against}' (at most {limit}x)")
    print(f"building the cache: {times[usual][0]:.2f} s for 200, {times[many][0]:.2f} s for 2,000")


if __name__ == "__main__":
    main(*sys.argv[1:])
