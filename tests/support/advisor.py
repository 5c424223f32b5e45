"""A scripted advisor: a real command, which records its prompts and answers as the test says.

    advisor = scripted_advisor(workspace, '{"a": 1}', {"exit": 3, "stderr": "no credit"})
    advisor.prompts

Replies are used in order, and the last one repeats. One is a string, or a dict with any of:
`text`, `hex` (raw bytes), `stderr`, `exit`, `sleep` (seconds), `flood`, `child` (start a sleeping one),
`held` (wait for `release()`), and `opinions`: {words in a lesson: its fields}, for the prompts of `advise`.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


class ScriptedAdvisor:
    def __init__(self, folder, *replies):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.argv = (sys.executable, "-I", "-S", __file__, str(self.folder))
        self.reply(*replies)

    def reply(self, *replies):
        """From the next prompt on."""
        script = {"from": len(self.prompts), "replies": replies or [""]}
        (self.folder / "script.json").write_text(json.dumps(script))

    def release(self):
        (self.folder / "released").touch()

    @property
    def calls(self):
        """Each has the `prompt`, the `cwd` and the `pids` of the processes."""
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("call-*.json"))]

    @property
    def prompts(self):
        return [call["prompt"] for call in self.calls]


def scripted_advisor(workspace, *replies):
    """Makes it the workspace's advisor."""
    from lessonloop.core.advisor.advisor import Choice, configure

    advisor = ScriptedAdvisor(workspace.state / "scripted-advisor", *replies)
    configure(workspace, Choice("command", command=advisor.argv))
    return advisor


def listed_in(prompt, field):
    """The lessons (`text`) or the classes (`statement`) that a prompt of `advise` holds."""
    rows = [json.loads(line) for line in prompt.split("\n") if line.startswith('{"id"')]
    return [row for row in rows if field in row]


def _opinions(prompt, rules):
    """Like a model, it names only classes that it was shown, unless a rule says `invents`."""
    shown = {each["id"] for each in listed_in(prompt, "statement")}
    for lesson in listed_in(prompt, "text"):
        rule = next((fields for words, fields in rules.items() if words in lesson["text"]), {})
        if rule is not None:
            opinion = {"id": lesson["id"], "classes": [], "reason": "A slip of the moment.", **rule}
            if isinstance(opinion["classes"], list) and not rule.get("invents"):
                opinion["classes"] = [each for each in opinion["classes"] if each in shown]
            yield {"bucket": "class" if opinion["classes"] or "new_class" in rule else "trash", **opinion}


def _answer(folder):
    prompt, number = sys.stdin.buffer.read().decode(), len(list(folder.glob("call-*.json")))
    script = json.loads((folder / "script.json").read_text())
    reply = script["replies"][min(number - script["from"], len(script["replies"]) - 1)]
    reply = {"text": reply} if isinstance(reply, str) else reply
    pids = [os.getpid()]
    if reply.get("child"):
        pids.append(subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"]).pid)
    draft = folder / f"draft-{pids[0]}"
    draft.write_text(json.dumps({"prompt": prompt, "cwd": os.getcwd(), "pids": pids}))
    draft.replace(folder / f"call-{number:05}.json")
    time.sleep(reply.get("sleep", 0))
    deadline = time.monotonic() + 60
    while reply.get("held") and not (folder / "released").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    while reply.get("flood"):
        sys.stdout.write("x" * 65536)
        time.sleep(0.001)
    text = reply.get("text", "JSON" * ("opinions" in reply))
    if "opinions" in reply:
        opinions = {"lessons": list(_opinions(prompt, reply["opinions"]))}
        text = text.replace("JSON", json.dumps(opinions))
    sys.stdout.buffer.write(text.encode()[: reply.get("cut")] + bytes.fromhex(reply.get("hex", "")))
    sys.stderr.buffer.write(reply.get("stderr", "").encode())
    return reply.get("exit", 0)


if __name__ == "__main__":
    sys.exit(_answer(Path(sys.argv[1])))
