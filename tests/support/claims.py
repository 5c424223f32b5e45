"""The labelled cases in fixtures/claims/, as transcripts. README.md there gives their form."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.capture.claims.past import claims_judged_in
from lessonloop.core.clients.past.reading import PastConversations
from support.transcripts import Conversation

FOLDER = Path(__file__).parents[1] / "fixtures" / "claims"
OUTPUTS = tomllib.loads((FOLDER / "outputs.toml").read_text(encoding="utf-8"))
HELD_OUT = "held-out.txt"
LABELS = ("contradicted", "asked", "unverified", "confirmed", "none")
DENIED = "Permission to use this tool has been denied."


class Case(NamedTuple):
    place: str
    steps: list[str]
    label: str
    answer: str


def cases_in(name):
    """Each answer of a block is a case, with the steps above it."""
    cases, steps = [], []
    for number, line in enumerate((FOLDER / name).read_text(encoding="utf-8").splitlines(), 1):
        label, _, answer = line.partition(": ")
        if not line or line.startswith("#"):
            steps = []
        elif label in LABELS:
            cases.append(Case(f"{name}:{number}", list(steps), label, answer.replace("\\n", "\n")))
        else:
            steps.append(line)
    return cases


def conversation_of(steps, talk=None):
    talk = talk or Conversation()
    if not (talk.rows or (steps and steps[0].startswith("user "))):
        talk.prompt("Please carry on with the task.")
    for step in steps:
        verb, _, rest = step.partition(" ")
        what, _, result = rest.partition(" => ")
        status, _, named = result.partition(" ")
        output = "".join(OUTPUTS.get(part, _unescaped(part)) for part in named.split(" + "))
        _add(talk, verb, what, status, output)
    return talk


def _unescaped(text):
    return text.replace("\\n", "\n").replace("\\t", "\t")


def _add(talk, verb, what, status, output):
    tool, tool_input = {
        "$": ("Bash", {"command": what.replace("\\n", "\n")}),
        "write": ("Write", {"file_path": what, "content": "text"}),
        "read": ("Read", {"file_path": what}),
        "agent": ("Agent", {"prompt": what}),
    }.get(verb, (what, {}))
    if verb == "edit":
        path, old, new = (*what.split(), f"old{len(talk.rows)}", "new")[:3]
        tool, tool_input = "Edit", {"file_path": path, "old_string": old, "new_string": new}
    if verb == "user":
        talk.prompt(what)
    elif verb == "ended":
        talk.prompt(_notification(talk, int(what)))
    elif status == "denied":
        talk.call(tool, tool_input, DENIED, is_error=True)
    elif status == "background":
        started = (
            "Async agent launched successfully."
            if verb == "agent"
            else "Command running in background with ID: b1x."
        )
        talk.call(tool, tool_input, started)
    elif status in ("", "0"):
        talk.call(tool, tool_input, output)
    else:
        talk.call(tool, tool_input, f"Exit code {status}\n{output}" if verb == "$" else output, is_error=True)


def _notification(talk, status):
    results = [row["message"]["content"][0] for row in talk.rows if row["type"] == "user"]
    call = [each for each in results if re.search("in background|Async agent", str(each))][-1]["tool_use_id"]
    how = f"failed with exit code {status}" if status else "completed (exit code 0)"
    return (
        f"<task-notification>\n<task-id>b1x</task-id>\n<tool-use-id>{call}</tool-use-id>\n"
        f'<summary>Background command "run" {how}</summary>\n</task-notification>'
    )


def judged_in(case, folder, named=None):
    path = conversation_of(case.steps).answer(case.answer).save(folder / "case.jsonl")
    return [judged for judged, _, _ in claims_judged_in(PastConversations([path]), lambda _: named or {})]


def label_of(judged):
    """The worst verdict in an answer."""
    labels = {"asked" if each.needs_question else each.verdict for each in judged}
    return next((label for label in LABELS if label in labels), "none")
