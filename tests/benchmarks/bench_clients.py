"""Each client's hook against Claude Code's in the same run: the whole process, from a wheel, in CPU time.

python tests/benchmarks/bench_clients.py [ROUNDS]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench_hook import COMMAND, home_with, installed_python

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients import all_clients
from lessonloop.core.clients.command_line import shell_line
from support.hook import through_shell
from support.isolation import isolate

LIMIT = 1.1
OUTPUT = "tests/test_orders.py ....\n" * 40 + "160 passed in 1.2s"
OCCASIONS = {
    "before a call": ("before_tool", COMMAND),
    "a denied call": ("before_tool", "rm -rf build"),
    "after a call": ("after_tool", COMMAND),
}


def spent():
    """By this process's children. Windows does not tell, so there it is the time on the clock."""
    if sys.platform == "win32":
        return time.perf_counter()
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rollout(scratch):
    """A megabyte of Codex's transcript, at whose end the hook looks for the command's status."""
    rows = [{"item": {"id": f"call-{number}", "stdout": OUTPUT, "exit_code": 0}} for number in range(1000)]
    rows.append({"item": {"id": "the-call", "stdout": OUTPUT, "exit_code": 0}})
    path = scratch / "rollout.jsonl"
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
    return str(path)


def cases_in(scratch):
    python = installed_python(scratch)
    isolate(scratch)
    hook = [python, "-I", "-m", "lessonloop.core.hook", "--home", home_with(200, scratch)]
    transcript, cases = rollout(scratch), {}
    for occasion, (on, command) in OCCASIONS.items():
        text = command if on == "before_tool" else OUTPUT
        event = Event(on, kind="shell", tool="Bash", text=text, call_text=command, cwd=str(scratch))
        event.call_id = "the-call"
        for client in all_clients():
            payload = client.payload_of(event) | {"session_id": "SESSION", "transcript_path": transcript}
            words = hook if client.is_default else [*hook, "--client", client.name]
            cases[occasion, client.title] = (
                words,
                json.dumps(payload).replace("SESSION", f"{client.name}-ROUND"),
            )
    usual = cases["before a call", "Claude Code"]
    return cases | {
        ("before a call", "Claude Code, with its shell"): (through_shell(shell_line(hook)), usual[1])
    }


def main(rounds="40"):
    with tempfile.TemporaryDirectory() as folder:
        cases = cases_in(Path(folder))
        times = {name: [] for name in cases}
        for number in range(int(rounds) + 1):
            for name, (command, payload) in cases.items():
                started, data = spent(), payload.replace("ROUND", str(number)).encode()
                done = subprocess.run(command, input=data, capture_output=True, check=True)
                times[name].append(spent() - started)
                assert (bool(done.stdout), done.stderr) == (name[0] == "a denied call", b""), done
    print(f"200 triggers. Each client may take at most {LIMIT}x of Claude Code's time.")
    for (occasion, title), own in sorted(times.items(), key=lambda each: each[0][0]):
        pairs = zip(own[1:], times[occasion, "Claude Code"][1:], strict=True)
        ratio = statistics.median(a / b for a, b in pairs)
        print(f"{occasion}, {title}: {statistics.median(own[1:]) * 1000:.1f} ms, {ratio:.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
