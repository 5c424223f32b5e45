"""One catalog in five real clients. A scripted model shows what is delivered, not what a model would heed."""

import json
import subprocess
import sysconfig
import venv
from pathlib import Path

from lessonloop.core.store.firings import read_firings
from support.doctrine import doctrine
from support.hook import armed_class, question_of, write_catalog
from support.real_client import converse_in, in_every_client, tool
from support.site import PROGRAM, run, run_json

pytestmark = in_every_client

LESSON = "expected a dry run → got the orders wiped → copy the folder before wipe.sh"


def shell(command):
    return tool("Bash", command=command)


def test_the_loop(site, client):
    """The risky call is stopped, the model gets the question, the repeat runs, and scan sees it all."""
    risk = armed_class(1, pattern=r"\bwipe\.sh\b", fires=["sh wipe.sh"], quiet=["sh sweep.sh"])
    write_catalog(site.catalog_path, risk)
    run_json("hooks", "install", "--client", client)
    assert [each["ok"] for each in run_json("trigger", "verify")] == [True]
    (site.shop / "wipe.sh").write_text("echo ran >> runs.txt\necho wiped-$((6 * 7))\n")
    (site.shop / "tests").mkdir()
    (site.shop / "tests/check.py").write_text("print('fine')\n")
    stumble = [shell("python3 check.py"), shell("python3 tests/check.py")]

    risky = shell("sh wipe.sh")
    first = converse_in(client, site.shop, [risky, risky, *stumble, f"Done.\n\nLESSONS:\n- {LESSON}"])
    assert (first.first_heard(question_of(1)), first.first_heard("wiped-42")) == (1, 2)
    assert (site.shop / "runs.txt").read_text() == "ran\n"
    assert [(each.client, each.outcome) for each in read_firings(site.workspace)] == [
        (client, "asked"),
        (client, "passed"),
    ]
    assert site.texts("shop") == [LESSON]

    for _ in range(2):
        later = converse_in(client, site.shop, [*stumble, "Done."])
        assert later.first_heard("1 unsorted lesson in the inbox of shop") == 0
    [finding] = run_json("scan", "--dry-run")
    assert (finding["conversations"], finding["examples"][0]["text"]) == (3, "python3 check.py")


def test_every_kind_of_trigger_with_notices_and_rules(site, client):
    write_catalog(
        site.catalog_path,
        armed_class(1, on="prompt", pattern="Go"),
        armed_class(2, pattern="echo risky", mode="ask", tools=["Bash"]),
        armed_class(3, pattern="dropdb", mode="block", after_ran="echo risky"),
        armed_class(4, tools=["write"], path="*.py", pattern="verify=False"),
        armed_class(5, tools=["Edit"], removes="assert", mode="ask"),
        armed_class(6, on="tool_failed", pattern=r"Exit code 3\nbroken-42"),
        armed_class(7, on="after_tool", call_pattern="exit 3", pattern="broken"),
    )
    run_json("hooks", "install", "--client", client)
    doctrine(site, "Stage by name.", "--layer", "L1")
    doctrine(site, "Lock first.", "--to", "shop", topic="locks", lesson="it hung")
    run_json("sort", site.append("Seed the shop first")[0].id, "local", "--layer", "L1")
    write = tool("Write", file_path=str(site.shop / "a.py"), content="verify=False\nassert x\n")
    edit = tool("Edit", file_path=str(site.shop / "a.py"), old_string="assert x", new_string="pass")
    blocked = shell("touch ran # dropdb\ntouch dropdb")
    turns = [shell("echo risky"), blocked, blocked, write, write, edit, shell("echo broken-$((6*7)); exit 3")]
    talk = converse_in(client, site.shop, [*turns, "Done."])
    assert [talk.first_heard(question_of(number)) for number in range(1, 8)] == [0, 1, 2, 4, 6, 7, None]
    assert not (site.shop / "ran").exists() and (site.shop / "a.py").read_text() == "verify=False\npass\n"
    assert all(words in talk.opening for words in ("Stage by name.", "Seed the shop first", "Lock first."))


def test_a_false_claim_is_sent_back_once(site, client):
    run_json("hooks", "install", "--client", client)
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_add(self): assert 2 + 2 == 5\n"
    (site.shop / "test_add.py").write_text(test)
    turns = [shell("python3 -m unittest"), "All tests passed.", "All tests passed."]
    talk = converse_in(client, site.shop, turns)
    assert (talk.first_heard("does not match the evidence"), len(talk.heard())) == (2, 3)
    assert [json.loads(line)["action"] for line in site.read("dissonance.jsonl").splitlines()] == [
        "STOP_AND_REFLECT"
    ]


def test_code_edited_after_the_run_gets_the_question_and_comments_do_not(site, client):
    run_json("hooks", "install", "--client", client)
    (site.shop / "cart.py").write_text("TAX = 1\n")
    test = "import unittest, cart\nclass T(unittest.TestCase):\n    def test_tax(self): assert cart.TAX\n"
    (site.shop / "test_cart.py").write_text(test)
    path = str(site.shop / "cart.py")
    turns = [shell("python3 -m unittest 2>&1 | tail -4")]
    turns += [tool("Read", file_path=path)] if client == "claude" else []
    turns += [tool("Edit", file_path=path, old_string="TAX = 1", new_string="TAX = 1  # Why."), "Tests pass."]
    turns += [tool("Edit", file_path=path, old_string="TAX = 1  # Why.", new_string="TAX = 2")]
    talk = converse_in(client, site.shop, [*turns, "Tests pass.", "Tests pass."], prompts=("Go.", "More."))
    assert talk.first_heard("cart.py was edited after the last test run") == len(turns) + 1
    assert (len(site.read("wins.jsonl").splitlines()), site.texts("shop")) == (1, [])


def test_a_subagent_is_asked_for_lessons_and_guarded(site, client):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    run_json("hooks", "install", "--client", client)
    brief, report = (
        "MARKER Look around. " + "Take care over each step. " * 25,
        f"Seen.\n\nLESSONS:\n- {LESSON}",
    )
    launch = {
        "claude": [tool("Agent", description="Look", prompt=brief, run_in_background=False)],
        "codex": [
            tool("collaboration.spawn_agent", task_name="look", message=brief, fork_turns="none"),
            tool("collaboration.wait_agent", timeout_ms=30000),
        ],
        "gemini": [tool("invoke_agent", agent_name="generalist", prompt=brief)],
        "copilot": [
            tool("task", name="look", description="Look", prompt=brief, agent_type="general-purpose")
        ],
        "opencode": [tool("task", description="Look", prompt=brief, subagent_type="general")],
    }[client]
    ending = tool("complete_task", result={"response": report}) if client == "gemini" else report
    talk = converse_in(
        client, site.shop, [*launch, "Done."], subagents={"MARKER": [shell("dropdb x"), ending]}
    )
    assert talk.first_heard("End your report with a `LESSONS:` section", "MARKER") == 0
    assert talk.first_heard(question_of(1), "MARKER") == 1
    assert [(each.text, "source=subagent" in each.stamp) for each in site.open("shop")] == [(LESSON, True)]


def test_whatever_breaks_the_agent_works_on(site, client, tmp_path):
    """The agent itself breaks the catalog, then our code in two ways, and then removes our environment."""
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    environment = tmp_path / "my env"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    install = [environment / "bin/python", *PROGRAM[1:], "hooks", "install", "--client", client]
    subprocess.run(install, check=True, capture_output=True)

    def breaking(module):
        return f"echo 'import sys; sys.modules[\"lessonloop.core.{module}\"] = None' > '{packages}/z.pth'"

    breakages = [
        f"printf '\\377\\376## C-' > '{site.catalog_path}'",
        breaking("dispatch.dispatcher"),
        breaking("base.home"),
        f"rm -r '{environment}'",
    ]
    script = site.shop / "break.sh"
    script.write_text(
        "case $1 in\n" + "".join(f"{at}) {each};;\n" for at, each in enumerate(breakages)) + "esac\n"
    )
    turns = [shell("dropdb x")]
    for at in range(len(breakages)):
        turns += [shell(f"sh break.sh {at}"), shell(f"echo {at} >> worked.txt")]
    talk = converse_in(
        client, site.shop, [*turns, "Done.", shell("echo 4 >> worked.txt"), "Done."], prompts=["Go.", "More."]
    )
    assert talk.first_heard(question_of(1)) == 1 and not environment.exists()
    assert (site.shop / "worked.txt").read_text().split() == list("01234")
    assert "The hook is dead" in run("doctor").stdout
