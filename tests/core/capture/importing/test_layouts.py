"""Files as other tools and habits leave them."""

import shutil

import pytest

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.core.capture.importing.batch import found_in
from lessonloop.core.triage.brought import with_brought_trigger
from lessonloop.core.triage.founding import draft_from
from support.site import FIXTURES, run_json
from support.triggers import Agent

LAYOUTS = FIXTURES / "layouts"
HOOKIFY = "hookify.no-live-deploy.local.md"


def first_lines(path):
    return [each["text"].partition("\n")[0] for each in run_json("import", path, "--dry-run")]


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("tagged-bullets.md", 4, "The cache key must include the lock file."),
        ("groups-then-dated.md", 8, "A feed can answer 200 with an error page. (2026-03-02)"),
        ("template-section.md", 1, "The staging queue is shared, so prefix test messages."),
        ("failure-kinds.md", 2, "FK-1 — Guessed flags"),
        ("instinct.md", 1, "when paging a live table"),
        ("solutions", 1, "Learnings from the nightly import job"),
    ],
)
def test_each_lesson_is_found_once(name, count, first):
    found = first_lines(LAYOUTS / name)
    assert (len(found), found[0]) == (count, first)


def test_rules_and_memories_inside_a_project_are_offered(site):
    for name in ("cursor", "repo-memory"):
        shutil.copytree(LAYOUTS / name, site.shop, dirs_exist_ok=True)
    shutil.copy(LAYOUTS / HOOKIFY, site.shop / ".claude")
    offered = found_in(site.workspace, site.workspace.project("shop"))
    counts = {batch.path.name: len(batch.lessons) for batch in offered}
    assert counts == {"lessons-learned.mdc": 2, "feedback_queue.md": 1, HOOKIFY: 1}


def class_from(site, text):
    (site.root / HOOKIFY).write_text(text, "utf-8")
    run_json("import", HOOKIFY, "--project", "shop")
    (lesson,) = site.open()
    return lesson.text, draft_from(site.workspace, lesson)


def test_a_hookify_rule_brings_its_trigger(site):
    _, proposed = class_from(site, (LAYOUTS / HOOKIFY).read_text("utf-8"))
    agent = Agent(*triggers_of(proposed))
    assert proposed.statement == "Deploy to staging first."
    assert agent.run("Shipit  --live").deny and not agent.run("shipit --staging").deny


RULE = (
    "---\nname: x\nevent: bash\nconditions:\n  - field: command\n    operator: contains\n    pattern: a.b\n"
)


def test_all_conditions_of_a_hookify_rule_hold_together(site):
    second = "  - field: command\n    operator: not_contains\n    pattern: --dry\n"
    agent = Agent(*triggers_of(class_from(site, f"{RULE}{second}---\nCareful.")[1]))
    assert [bool(agent.run(command).text) for command in ("axb", "a.b --dry", "a.b")] == [False, False, True]


def test_a_condition_that_no_trigger_can_hold_is_kept_as_text(site):
    second = "  - field: transcript\n    operator: contains\n    pattern: pytest\n"
    text, proposed = class_from(site, f"{RULE}{second}---\nCareful.")
    assert "transcript contains pytest" in text and triggers_of(proposed) == []


@pytest.mark.parametrize("key", ["mode = 'ask'\ncheck = ['rm']", "mode = 'block'", "pattern = '('", "= ="])
def test_a_lesson_brings_no_script_no_block_and_nothing_broken(key):
    draft = ErrorClass.draft("en", title="A cause")
    text = f"Careful.\n```toml lessonloop\n[[trigger]]\non = 'before_tool'\n{key}\n```"
    assert with_brought_trigger(draft, text) == draft
