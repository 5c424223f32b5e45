"""Did the question work? What the hook records of each pause, and triggers that are always overridden."""

import pytest

from lessonloop.catalog.protection import triggers_of
from lessonloop.core.store.pauses import read_pauses
from support.hook import Agent, armed_class, write_catalog
from support.site import run, run_json

FORCE = "git push --force origin zebra"


@pytest.fixture
def agent(site):
    write_catalog(site.catalog_path, armed_class(1, pattern=r"push --force\s"))
    return Agent(site.shop)


def ran(agent, command, output):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"call-{len(command)}"}
    assert not agent.send("PreToolUse", **call).denial
    agent.send("PostToolUse", **call, tool_response={"stdout": output})


def outcomes(site):
    return [(each.outcome, each.overridden, each.ended) for each in read_pauses(site.workspace)]


def overrides():
    return [each["detail"] for each in run_json("stats")["attention"] if each["reason"] == "overridden"]


def override(site, times, folder=None, output="ok"):
    for number in range(times):
        agent = Agent(folder or site.shop, f"s{number}{len(read_pauses(site.workspace))}")
        assert agent.shell(FORCE).denial
        ran(agent, FORCE, output)


@pytest.mark.parametrize(
    ("paused", "following", "outcome"),
    [
        (FORCE, "git push --force-with-lease origin zebra", "changed"),
        (FORCE, "git fetch origin zebra", "dropped"),
        (FORCE, "git status", "dropped"),
        ("npm install left-pad", "pnpm install left-pad", "changed"),
        ("npm run deploy", "npm run lint", "dropped"),
        ("pytest", "uv run pytest", "changed"),
        ("cd web && rm -rf build", "cd web && ls build", "dropped"),
        ("python reindex.py --all", "python report.py", "dropped"),
    ],
)
def test_a_different_call_is_a_change_only_if_it_is_to_the_same_end(site, paused, following, outcome):
    write_catalog(site.catalog_path, armed_class(1, pattern=f"^{paused}$"))
    agent = Agent(site.shop)
    assert agent.shell(paused).denial
    agent.shell(following)
    assert outcomes(site) == [(outcome, False, "")]


@pytest.mark.parametrize(
    ("output", "ended"), [("Everything up-to-date", "fine"), ("fatal: no remote", "failed")]
)
def test_a_repeat_and_how_it_ended_are_logged_with_no_command_text(site, agent, output, ended):
    agent.shell(FORCE)
    ran(agent, "git push --dry-run origin zebra", "ok")
    ran(agent, FORCE, output)
    assert outcomes(site) == [("repeated", True, ended)]
    seen = run_json("stats")["classes"][0]["observed"]
    assert (seen["pauses"], seen["repeats"][ended]) == ({"changed": 0, "repeated": 1, "dropped": 0}, 1)
    assert not any(
        b"zebra" in path.read_bytes() for path in site.workspace.state.rglob("*") if path.is_file()
    )


def test_a_repeat_that_the_person_refuses(site, agent):
    agent.shell(FORCE)
    call = {"tool_name": "Bash", "tool_input": {"command": FORCE}, "tool_use_id": "repeat"}
    agent.send("PreToolUse", **call)
    agent.send("PostToolBatch", tool_calls=[{**call, "tool_response": "No."}])
    assert outcomes(site) == [("repeated", True, "refused")]


def test_a_repeat_after_doing_what_was_asked_overrides_nothing(site):
    write_catalog(site.catalog_path, armed_class(1, pattern="git commit", unless_ran="make lint"))
    agent = Agent(site.shop)
    agent.shell("git commit -a")
    ran(agent, "make lint", "ok")
    ran(agent, "git commit -a", "ok")
    assert outcomes(site) == [("repeated", False, "fine")]


def test_a_pause_is_followed_only_for_a_few_calls(site, agent):
    agent.shell(FORCE)
    for number in range(10):
        agent.shell(f"echo {number}")
    agent.shell("git push")
    assert outcomes(site) == [("dropped", False, "")]


def test_always_overridden_to_no_harm_needs_attention(site, agent):
    override(site, 4)
    assert overrides() == []
    override(site, 1)
    assert overrides() == ["trigger 1: 5 of 5 pauses in shop repeated, to no harm"]
    override(site, 1, output="fatal: rejected")
    assert overrides() == []


def test_lowering_a_trigger_starts_it_afresh(site, agent):
    override(site, 5)
    assert run("class", "lower", "C-001").exit_code == 0
    reply = Agent(site.shop, "new").shell(FORCE)
    assert (bool(reply.note), reply.denial, overrides()) == (True, "", [])


def test_switching_off_is_for_one_project(site, agent):
    billing = site.project("billing")
    assert run("class", "off", "C-001", "--project", "shop").exit_code == 0
    assert agent.shell(FORCE).silent
    assert Agent(billing, "other").shell(FORCE).denial


def test_a_trigger_for_that_project_alone_is_removed(site):
    write_catalog(site.catalog_path, armed_class(1, pattern="push", projects=["Shop"]))
    run("class", "off", "C-001", "--project", "shop")
    assert triggers_of(site.workspace.catalog().get("C-001")) == []
