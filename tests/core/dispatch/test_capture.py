import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from lessonloop.core.store import config
from support.hook import Agent, armed_class, recorded, run_hook, write_catalog
from support.site import run_json

REPORT = "Done.\n\nLESSONS:\n- expected a → got b → workaround c"
LONG = "Read the parser. " * 40


@pytest.fixture
def agent(site):
    return Agent(site.shop)


def brief(agent, prompt):
    return agent.use("Agent", description="Look", prompt=prompt, run_in_background=False)


def test_a_long_brief_gets_the_request_once_and_keeps_its_other_fields(agent):
    assert brief(agent, "x" * 600).silent
    reply = brief(agent, "x" * 601)
    updated = reply.specific["updatedInput"]
    assert "permissionDecision" not in reply.specific
    assert updated["prompt"].startswith("x" * 601) and "LESSONS:" in updated["prompt"]
    assert (updated["description"], updated["run_in_background"]) == ("Look", False)
    assert brief(agent, updated["prompt"]).silent
    assert "Закончи отчёт" in brief(agent, "Прочитай парсер. " * 40).specific["updatedInput"]["prompt"]
    assert not brief(agent, LONG + "See LESSONS.md and the lessons: table.").silent


def test_the_request_can_be_demanded_or_off(site, agent):
    config.store(site.workspace.config_path, "settings", "lessons_request", "deny")
    denial = brief(agent, LONG).denial
    assert brief(agent, LONG + denial.rpartition("\n")[2]).silent
    config.store(site.workspace.config_path, "settings", "lessons_request", "off")
    assert brief(agent, LONG).silent


def test_a_question_and_the_request_travel_together(site, agent):
    write_catalog(site.catalog_path, armed_class(1, tools=["agent"], pattern="parser", mode="ask"))
    reply = brief(agent, LONG)
    assert reply.note and reply.specific["updatedInput"]


@pytest.mark.parametrize(
    "payloads",
    [
        ["SubagentStop-foreground", "PostToolUse-Agent-foreground"],
        ["SubagentStop-active", "UserPromptSubmit-subagent-notification"],
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_one_report_by_several_events_is_captured_once(site, agent, payloads, order):
    for name in payloads[::order]:
        assert agent.replay(recorded(name)).silent
        [lesson] = site.open("shop")
    assert " -> " in lesson.text
    stamped = [lesson.detail(name) for name in ("source", "session", "agent")]
    assert stamped == ["subagent", "s1", recorded(payloads[0])["agent_id"]]


def test_a_handback_and_the_parents_retelling_are_one_lesson(site, agent):
    Agent(site.shop, agent="helper").use("SubagentHandback", message=REPORT)
    assert len(site.texts()) == 1
    agent.stop(REPORT.replace("→", "->") + ".\n- one of my own")
    assert [lesson.detail("source") for lesson in site.open()] == ["subagent", "agent"]


def test_once_holds_in_parallel_and_after_sorting_but_not_across_conversations(site, agent):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run_hook, [agent.payload("Stop", last_assistant_message=REPORT)] * 4))
    [lesson] = site.open()
    run_json("sort", lesson.id, "trash")
    shutil.rmtree(site.workspace.state / "conversations")
    agent.stop(REPORT)
    assert site.texts() == []
    Agent(site.shop, "s2").stop(REPORT)
    assert site.texts() == [lesson.text]


def test_what_the_agent_appended_itself_is_not_doubled(site, agent):
    site.append("expected a → got b → workaround c")
    agent.stop(REPORT)
    assert len(site.texts()) == 1


def test_none_and_a_compaction_summary_add_nothing(site, agent):
    agent.stop("LESSONS: none")
    agent.replay(recorded("SubagentStop-compaction", last_assistant_message=REPORT))
    assert site.inbox_path().read_bytes() == b""


def test_secrets_are_masked_and_a_huge_lesson_keeps_both_ends(site, agent):
    agent.stop(f"LESSONS:\n- postgres://app:FAKEpw@db/x hung\n- start {'word ' * 30_000}end")
    short, huge = site.texts()
    assert short == "postgres://app:***@db/x hung"
    assert huge.startswith("start") and huge.endswith("end") and "characters cut" in huge


@pytest.mark.parametrize("item", ["ghp_" + "FAKE" * 6, "\0" * 50, "no\0ne"], ids=len)
def test_an_item_of_which_nothing_is_left_takes_no_other_with_it(site, agent, item):
    agent.stop(f"LESSONS:\n- one\n- {item}\n- two")
    assert site.texts() == ["one", "two"]


def test_a_lesson_from_an_unregistered_folder_is_kept(site, tmp_path):
    stranger = Agent(tmp_path / "elsewhere")
    stranger.stop(REPORT)
    [lesson] = site.open("unregistered")
    assert lesson.detail("folder").endswith("elsewhere") and not (tmp_path / "elsewhere").exists()
    assert "1 unsorted lesson" in stranger.prompt().note


def test_a_lesson_is_kept_when_its_inbox_cannot_be_written(site, agent):
    shutil.rmtree(site.shop / "audit")
    (site.shop / "audit").write_text("a file in the folder's place")
    agent.stop(REPORT)
    assert len(site.texts("unregistered")) == 1


def test_the_reminder_counts_this_projects_open_lessons(site, agent):
    site.project("billing")
    site.append("another project's", project="billing")
    assert agent.prompt().silent
    first, *_ = site.append("one", "two", "three")
    run_json("sort", first.id, "trash")
    inbox = site.inbox_path()
    inbox.write_bytes(inbox.read_bytes().replace(b"[x]", b"[ ]") + b"- [ ] none\n")
    note = agent.prompt().note
    assert "2 unsorted lessons" in note and "\n" not in note
