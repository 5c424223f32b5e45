"""The installed plugin under Node, on events that the real OpenCode gave to a plugin."""

import json
import shutil
import subprocess
import sys

import pytest

from lessonloop.core.clients import client_named
from support.clients import recording
from support.hook import armed_class, question_of, write_catalog
from support.site import run_json

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

PLAYER = """
import { readFileSync } from "node:fs";
import { Lessonloop } from "./plugin.mjs";
const seen = [];
const client = { session: { promptAsync: async (prompt) => void seen.push(prompt.body.parts[0].text) } };
const hooks = await Lessonloop({ client, directory: process.argv[2] });
const events = JSON.parse(readFileSync(0));
for (const { hook_event_name, input, tool_input, output = { args: tool_input } } of events) {
  const before = JSON.stringify(output);
  await hooks[hook_event_name](input, output).catch((error) => seen.push(`denied: ${error.message}`));
  if (JSON.stringify(output) !== before) seen.push(output.output ?? output.parts?.at(-1).text ?? output.args);
}
console.log(JSON.stringify(seen));
"""


@pytest.fixture
def play(site, tmp_path):
    run_json("hooks", "install", "--client", "opencode")
    (tmp_path / "player.mjs").write_text(PLAYER)

    def play(events, python=sys.executable):
        """What the plugin denied, changed or sent."""
        text = client_named("opencode").settings_file().read_text()
        (tmp_path / "plugin.mjs").write_text(text.replace(json.dumps(sys.executable), json.dumps(python)))
        command = ["node", tmp_path / "player.mjs", site.shop]
        done = subprocess.run(command, input=json.dumps(events).encode(), capture_output=True, check=True)
        return json.loads(done.stdout)

    return play


def event(kind, **properties):
    return {"hook_event_name": "event", "input": {"event": {"type": kind, "properties": properties}}}


def answer(session, text):
    said = {
        "hook_event_name": "experimental.text.complete",
        "input": {"sessionID": session},
        "output": {"text": text},
    }
    return [
        said,
        event("message.part.updated", part={"type": "step-finish", "reason": "stop", "sessionID": session}),
    ]


def test_a_recorded_conversation(site, play):
    write_catalog(
        site.catalog_path,
        armed_class(1, on="prompt", pattern="build folder"),
        armed_class(2, tools=["Write"], path="*.py", mode="ask"),
        armed_class(3, on="tool_failed", pattern="Exit code 2"),
        armed_class(4, pattern="rm -r"),
    )
    seen = play(recording("opencode-retry", site.shop))
    assert [question_of(number) in text for number, text in enumerate(seen, 1)] == [True] * 4
    assert seen[1].startswith("Wrote file successfully.") and seen[3].startswith("denied: ")


def test_answers_are_captured_and_only_the_main_agents_is_sent_back_once(site, play):
    write_catalog(site.catalog_path, armed_class(1, on="stop", pattern="All fine"))
    subagent = [
        event("session.created", info={"id": "s2", "parentID": "s1"}),
        *answer("s2", "All fine.\nLESSONS:\n- sub"),
    ]
    [sent] = play([*subagent, *answer("s1", "All fine."), *answer("s1", "All fine.\nLESSONS:\n- main")])
    assert question_of(1) in sent
    assert [(each.text, each.detail("session"), each.detail("agent")) for each in site.open("shop")] == [
        ("sub", "s1", "s2"),
        ("main", "s1", ""),
    ]


@pytest.mark.parametrize("python", ["/gone/python", shutil.which("echo"), shutil.which("false"), "", "a\0b"])
def test_a_dead_hook_or_an_odd_event_denies_nothing(site, play, python):
    write_catalog(site.catalog_path, armed_class(1, pattern="rm -r", mode="block"))
    names = ("tool.execute.before", "tool.execute.after", "chat.message", "event")
    odd = [{"hook_event_name": name, "input": None, "output": None} for name in names]
    assert play([*recording("opencode-retry", site.shop), *odd, *answer("s1", "Done.")], python) == []
