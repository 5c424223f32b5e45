"""Files as other tools and habits leave them."""

import shutil

import pytest
import regex

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.globs import glob_regex
from lessonloop.core.capture.importing.batch import found_in
from lessonloop.core.triage.brought import with_brought_trigger
from lessonloop.core.triage.founding import draft_from
from support.site import FIXTURES, run, run_json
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


@pytest.mark.parametrize(
    ("operator", "value", "fits", "others"),
    [
        ("regex_match", r"\.pem$", ["a.pem", "keys/.pem"], ["a.pem.txt", "apem"]),
        ("regex_match", r"\.(tsx?|[cm]js)$", ["a.ts", "b/a.tsx", "a.mjs"], ["a.js", "a.tsv"]),
        ("regex_match", r"(^|/)db/.*\.sql$|secret", ["db/x/a.sql", "secrets/a"], ["mydb/a.sql", "db/a.py"]),
        ("regex_match", r"/v\d/[^/]+\.go$", ["v1/a.go"], ["v1/b/a.go", "vx/a.go"]),
        ("contains", "vendor/", ["vendor/a/b.go", "x/myvendor/b"], ["vendor.go"]),
        ("ends_with", "[id].vue", ["pages/[id].vue"], ["pages/i.vue"]),
    ],
)
def test_a_condition_on_the_file_becomes_a_path(site, operator, value, fits, others):
    rule = RULE.replace("bash", "file").replace("command", "new_text")
    second = f"  - pattern: {value}\n    operator: {operator}\n    field: file_path\n"
    (trigger,) = triggers_of(class_from(site, f"{rule}{second}---\nCareful.")[1])
    assert trigger["fires"] and trigger["pattern"] == [r"a\.b"]
    source = glob_regex(trigger["path"])
    assert [name for name in fits + others if regex.search(source, f"/shop/{name}")] == fits


@pytest.mark.parametrize(
    "condition", ["not_contains x", "regex_match (?!x)y", "regex_match a+b", "regex_match ("]
)
def test_a_file_condition_that_no_glob_says_gives_no_wider_trigger(site, condition):
    operator, value = condition.split()
    second = f"  - field: file_path\n    operator: {operator}\n    pattern: {value}\n"
    text, proposed = class_from(site, f"{RULE.replace('bash', 'file')}{second}---\nCareful.")
    assert condition in text and triggers_of(proposed) == []


def test_the_dry_run_shows_what_a_row_of_a_table_says(site):
    table = "| Date | Mistake | Fix |\n|---|---|---|\n| 2026-03-02 | Rounded twice | Store cents |\n"
    (site.root / "notes.md").write_text(table, "utf-8")
    shown = run("import", "notes.md", "--dry-run").stdout
    assert "2026-03-02  Mistake: Rounded twice · Fix: Store cents" in shown
    # As an earlier release imported it.
    site.append("Date: 2026-03-02\n  Mistake: Rounded twice\n  Fix: Store cents")
    assert run_json("import", "notes.md", "--project", "shop") == []


def test_a_condition_that_no_trigger_can_hold_is_kept_as_text(site):
    second = "  - field: transcript\n    operator: contains\n    pattern: pytest\n"
    text, proposed = class_from(site, f"{RULE}{second}---\nCareful.")
    assert "transcript contains pytest" in text and triggers_of(proposed) == []


@pytest.mark.parametrize("key", ["mode = 'ask'\ncheck = ['rm']", "mode = 'block'", "pattern = '('", "= ="])
def test_a_lesson_brings_no_script_no_block_and_nothing_broken(key):
    draft = ErrorClass.draft("en", title="A cause")
    text = f"Careful.\n```toml lessonloop\n[[trigger]]\non = 'before_tool'\n{key}\n```"
    assert with_brought_trigger(draft, text) == draft
