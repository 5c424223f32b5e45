"""Writing past conversations as records, for the miner."""

import json
from datetime import UTC, datetime, timedelta

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.capture.scan.mining.digest import Digest
from lessonloop.core.capture.scan.mining.findings import find_mistakes
from lessonloop.core.capture.scan.mining.sources import InstructionText
from lessonloop.core.clients.records import Instructions, Prompt, ToolCall, ToolResult

START = datetime(2026, 3, 1, 9, tzinfo=UTC)
TOOLS = {"shell": "Bash", "read": "Read", "write": "Edit"}


class Past:
    """One conversation, on a day of its own and in a checkout of its own. Each call takes ten seconds."""

    def __init__(self, day, project="shop", root=None):
        self.name = f"{project}-{day}"
        self.root = self.folder = root or f"/home/ann/work/{project}{day}"
        self.now = START + timedelta(days=day)
        self.digest = Digest(f"{self.name}.jsonl", project)
        self.say("Go on with the cart.")

    def _add(self, record):
        record.conversation, record.cwd, record.at = self.name, self.folder, self.now.isoformat()
        self.digest.add(record)
        return self

    def say(self, text):
        return self._add(Prompt(text))

    def shown(self, file, text):
        return self._add(Instructions(file, text))

    def call(self, kind, text="", output="", *, tool="", path="", given=None, refused=None, **fields):
        call_id = f"{self.name}-{len(self.digest.steps)}"
        place = {"path": path, "cwd": self.folder, "call_id": call_id, "input": given}
        call = ToolCall(Event("before_tool", kind=kind, tool=tool or TOOLS[kind], text=text, **place))
        call.at = self.now.isoformat()
        self.now += timedelta(seconds=10)
        result = ToolResult(call, output)
        vars(result).update(fields)
        if refused:
            result.refuse(*refused)
        return self._add(result)

    def run(self, command, output="", **fields):
        return self.call("shell", command, output, status=0, **fields)

    def fail(self, command, output):
        return self.call("shell", command, output, status=1, outcome="failed")

    def read(self, file, output=""):
        return self.call("read", output=output, path=f"{self.root}/{file}")

    def miss(self, file):
        return self.call("read", output="File does not exist.", path=f"{self.root}/{file}", outcome="failed")

    def edit(self, file="src/cart.py", **fields):
        return self.call("write", path=f"{self.root}/{file}", **fields)


def pasts(write, days=range(4), **place):
    """`write` gets each new conversation and its day."""
    made = [Past(day, **place) for day in days]
    for past, day in zip(made, days, strict=True):
        write(past, day)
    return made


def mine(conversations, files=None, earlier=(), language="en"):
    """From the digests as they are stored."""
    digests = [Digest.from_stored(json.loads(json.dumps(each.digest.to_stored()))) for each in conversations]
    instructions = {"shop": [InstructionText(*each) for each in (files or {}).items()]}
    return find_mistakes(digests, instructions, earlier, language)
