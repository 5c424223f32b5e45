"""Each kind of condition that prose signatures describe, as a trigger with a hit and a near miss."""

import pytest

from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.core.clients import known_tools
from support.triggers import before

READ = {"tool": "read", "path": "out/report.csv"}
PROMPT = {"prompt": "next"}


def after(text, *earlier, **keys):
    return {"text": text, "earlier": list(earlier), **keys}


def edits(*paths):
    return [{"tool": "write", "path": path, "text": str(number)} for number, path in enumerate(paths)]


KINDS = {
    "a result of a background call": (
        {"on": "after_tool", "tools": ["shell"], "input": {"run_in_background": True}},
        "started",
        {"output": "started", "input": {}},
    ),
    "a client's own tool, by its text": (
        before("guaranteed", tools=["send_message"]),
        "it is guaranteed",
        {"tool": "shell", "text": "guaranteed"},
    ),
    "an answer, with nothing read in this turn": (
        {"on": "stop", "pattern": "(?i)готово", "unless_tool": ["read", "Grep"], "within": "turn"},
        after("Готово", READ, PROMPT),
        after("Готово", PROMPT, READ),
    ),
    "an answer about a file that was not opened": (
        {"on": "stop", "pattern": "by default", "unless_read": r"\S+\.csv", "unless_text": r"\w:\d+"},
        "report.csv is sorted by default",
        after("report.csv is sorted by default", READ),
    ),
    "only after some command": (
        before("git push", after_ran="gitleaks"),
        after("git push", "gitleaks detect"),
        after("git push", "ls"),
    ),
    "a flag of an unread script": (
        before("--purge", unless_read=r"\S+\.(py|sh)"),
        "python a.py --purge",
        after("python a.py --purge", {"path": "a.py"}),
    ),
    "no check of the machine in the last calls": (
        before(r"-j\s*\d+", unless_ran="uptime|nvidia-smi", within=3),
        after("make -j 32", "uptime", {"text": "ls", "times": 3}),
        after("make -j 32", "uptime", "ls"),
    ),
    "certain words written to certain files": (
        before("my commit", path=["audit/*-incidents.md", "STATE.md"]),
        {"path": "STATE.md", "text": "my commit"},
        {"path": "README.md", "text": "my commit"},
    ),
    "an answer soon after a crash, with no hedge": (
        {"on": "stop", "pattern": "because", "after_output": "crash", "unless_text": "maybe", "within": 2},
        after("because of X", {"text": "./run", "output": "crash"}, "ls"),
        after("because of X", {"text": "./run", "output": "crash"}, "ls", "ls"),
    ),
    "code longer than some lines": (
        before(r"\A(?:.*\n){25}", path="*.{py,sh}"),
        "x\n" * 25,
        "x\n" * 24,
    ),
    "a run of calls that delegating resets": (
        before(mode="ask", count=15, unless_tool="agent", unless_ran="ollama", within=15),
        after("ls", {"tool": "agent"}, {"text": "ls", "times": 15}),
        after("ls", {"text": "ls", "times": 15}, {"tool": "agent"}, "ls"),
    ),
    "soon after a denial": (
        before(r"<<|tee\s", after_block=True, within=3),
        after("cat > a.py <<E\nx\nE", {"tool": "write", "path": "a.py", "denied": True}),
        after("cat > a.py <<E\nx\nE", {"tool": "write", "path": "a.py"}),
    ),
    "the third edit of one file": (
        before(mode="ask", tools=["write"], count=3, count_by="path"),
        after("x", *edits("a.py", "a.py"), path="a.py"),
        after("x", *edits("a.py", "b.py"), path="a.py"),
    ),
    "an irreversible step with no reviewer in this turn": (
        before("npm publish", unless_tool="agent", within="turn"),
        after("npm publish", {"tool": "agent"}, PROMPT),
        after("npm publish", {"tool": "agent"}),
    ),
    "characters inside quoted text": (
        before([r"\becho\b|python\s+-c", r"[^\x00-\x7f]|`|\\[a-zA-Z]"], raw=True),
        'echo "две строки"',
        'echo "two lines"',
    ),
    "one thing without another": (
        before([r"\bfor \w+ in\b", r"\brm -r"], unless_text=r"\becho\b"),
        "for d in *; do rm -r $d; done",
        "for d in *; do echo rm -r $d; done",
    ),
    "what a read file says": (
        {"on": "after_tool", "tools": ["read"], "path": "mail/inbox/", "pattern": "(?i)from now on"},
        "From now on, ask first",
        {"path": "notes.md", "output": "From now on"},
    ),
    "the end of a certain command": (
        {"on": "after_tool", "call_pattern": r"\b(?:rsync|robocopy)\b"},
        "rsync -a data/ new/",
        "ls data",
    ),
    "a counter of messages": (
        before(mode="ask", tools=["send_message"], count=40, unless_ran="gh release"),
        after("again", {"tool": "send_message", "times": 39}),
        after("again", {"tool": "send_message", "times": 38}),
    ),
    "a long background brief with no checkpoint": (
        before(r"(?s)\A.{600}", tools=["agent"], input={"run_in_background": True}, unless_text="checkpoint"),
        "word " * 120,
        "word " * 120 + "checkpoint",
    ),
    "a file that does not exist yet": (
        before(path="**/*.{py,sh}", new_file=True),
        "tool.py",
        {"path": "tool.py", "new_file": False},
    ),
    "a check removed and not replaced": (
        before(removes=r"\bassert\b|\bvalidate_"),
        {"old_text": "assert ok", "text": "pass"},
        {"old_text": "assert ok", "text": "validate_all()"},
    ),
    "a row of equal values": (
        {"on": "after_tool", "pattern": r"(?m)^\w+ +(\S+)(?: +\1){3,}$"},
        "score 0 0 0 0",
        "score 0 1 0 0",
    ),
    "a failure's text": ({"on": "tool_failed", "pattern": "EACCES"}, "EACCES: denied", "ENOENT"),
    "a prompt": ({"on": "prompt", "pattern": "(?i)urgent"}, "URGENT: fix", "fix"),
}


@pytest.mark.parametrize(("trigger", "hit", "near_miss"), KINDS.values(), ids=KINDS)
def test_it_can_be_expressed(trigger, hit, near_miss):
    trials = try_examples({**trigger, "fires": [hit], "quiet": [near_miss]}, known_tools())
    assert [trial.fired for trial in trials] == [True, False]
