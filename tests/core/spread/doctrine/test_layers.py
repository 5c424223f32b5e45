import random

import pytest

from lessonloop.core.spread.doctrine.notices import write_owed_notices
from support.doctrine import arm, doctrine, rules_file, set_budget
from support.hook import armed_class, write_catalog
from support.hostile import FORMS, hostile_text
from support.site import git, run, run_json

HAND_WRITTEN = """\
# Ловушки

Вступление.

## Сборка

### Кэш не сбрасывается

**Симптом.** Собирается старое.

```
## не заголовок
**Слой.** L1
```

---

### Одна строка

## 02.01.2026 — Пути

- **ПРАВИЛО:** Называйте пути.
- **Источник**: shop:W-001
"""


def listed(*options):
    return run_json("doctrine", "list", *options)


def test_with_no_layer_a_rule_is_unprotected_and_says_so(site):
    result = run("sort", site.append("it broke")[0].id, "doctrine", "--topic", "t")
    assert "Unprotected" in result.stderr and not rules_file().exists()
    assert [(each["layer"], each["protected"], each["review"]) for each in listed()] == [
        ("L2", False, "unreviewed")
    ]


def test_a_pointer_keeps_the_users_lines_and_is_undone(site):
    rules_file().parent.mkdir()
    rules_file().write_bytes(mine := b"\xef\xbb\xbfMy own rule.\r\n")
    doctrine(
        site, "Stage\nby name; see @notes.md, `npm i @a/b` and pw postgres://a:FAKEpw@db", "--layer", "l1"
    )
    line = "- Stage by name; see \\@notes.md, `npm i @a/b` and pw postgres://a:***\\@db (`git.md`)\r\n"
    assert rules_file().read_bytes().startswith(mine) and line.encode() in rules_file().read_bytes()
    assert run_json("doctrine", "budget")["used"] == 2
    run_json("undo")
    assert rules_file().read_bytes() == mine and not (site.workspace.home / ".git").exists()


def test_past_the_budget_it_is_refused_with_what_could_move_down(site):
    arm(site)
    set_budget(site, 2)
    old = doctrine(site, "Old rule.", "--layer", "L1")["rule_id"]
    covered = doctrine(site, "Never reset.", "--layer", "L1", "--class", "1", topic="other")["rule_id"]
    run_json("trigger", "verify")
    (lesson,), before = site.append("more"), site.files()
    said = run("sort", lesson.id, "doctrine", "--topic", "git", "--layer", "L1").stderr
    assert "30%" in said and f"{covered} “Never reset.” (C-001 covers it); {old} “Old rule.”" in said
    assert site.files() == before
    run_json("doctrine", "move", old, "L2")
    run_json("sort", lesson.id, "doctrine", "--topic", "git", "--layer", "L1")
    assert "L1 is full" in run("doctrine", "move", old, "L1").stderr
    set_budget(site, 1)
    assert "over its budget" in run("doctor").stdout


def test_l0_needs_a_trigger_that_acts(site):
    arm(site)
    command = ("sort", site.append("x")[0].id, "doctrine", "--topic", "t", "--layer", "L0")
    assert "Name the class" in run(*command).stderr
    assert "No trigger of C-002" in run(*command, "--class", "2").stderr
    run_json(*command, "--class", "1")
    assert listed()[0]["protected"]
    site.catalog_path.write_text(site.catalog_path.read_text("utf-8").replace("OPEN", "RETIRED"), "utf-8")
    assert not listed()[0]["protected"] and "is at L0, but no trigger" in run("doctor").stdout


def test_only_a_verified_trigger_shrinks_a_rule(site):
    arm(site)
    rule = doctrine(site, "Never reset a shared tree.", "--layer", "L1", "--class", "1")["rule_id"]
    assert (
        listed()[0]["shrinks_to"] is None and "No verified trigger" in run("doctrine", "shrink", rule).stderr
    )
    run_json("trigger", "verify")
    assert listed()[0]["shrinks_to"] == "C-001"
    before = site.files()
    run_json("doctrine", "shrink", rule)
    [shrunk] = listed()
    assert (shrunk["rule"], shrunk["layer"]) == ("→ C-001: Is risk 1 under control?", "L0")
    assert shrunk["shrinks_to"] is None and not rules_file().exists()
    run_json("undo")
    assert site.files() == before


def test_a_trigger_of_one_project_does_not_cover_a_global_pointer(site):
    arm(site, projects=["shop"])
    doctrine(site, "Never reset.", "--layer", "L1", "--class", "1")
    run_json("trigger", "verify")
    assert listed()[0]["shrinks_to"] is None


def test_a_local_lesson_surfaces_in_its_project_alone(site):
    set_budget(site, 1)
    doctrine(site, "Global.", "--layer", "L1")
    first, second = site.append("expected seed data → got no seeds → run make seed", "another")
    run_json("sort", first.id, "local", "--layer", "L1")
    pointers = site.shop / ".claude/rules/lessonloop.md"
    assert (
        "- If you expect seed data: run make seed\n" in pointers.read_text("utf-8")
        and "seed" not in rules_file().read_text()
    )
    assert "L1 is full" in run("sort", second.id, "local", "--layer", "L1").stderr
    [rule] = listed("--local")
    assert "stays in its project" in run("doctrine", "tell", rule["id"], "shop").stderr
    run_json("doctrine", "move", rule["id"], "L2")
    assert not pointers.exists()
    run_json("undo")
    assert pointers.exists()
    run_json("undo")
    assert not pointers.exists() and not (site.shop / "audit/lessons.md").exists()


def test_a_local_lesson_at_l0_joins_a_class_that_acts_there(site):
    arm(site, projects=["shop"])
    site.project("billing")
    options = ("local", "--layer", "L0", "--class", "1")
    assert "acts in billing" in run("sort", site.append("x", project="billing")[0].id, *options).stderr
    assert run("sort", site.append("y")[0].id, "local", "--class", "1").exit_code == 2
    done = run_json("sort", site.open("shop")[0].id, *options)
    assert done["key"] in run_json("class", "show", "1")["incidents"]
    assert [(each["rule"], each["keys"], each["protected"]) for each in listed("--local")] == [
        ("y", [done["key"]], True)
    ]


@pytest.mark.parametrize("form", FORMS)
def test_a_hand_written_topic_opens_and_changes_in_its_own_language(site, form):
    path = site.references / "ловушки.md"
    path.write_bytes(saved := FORMS[form](HAND_WRITTEN.encode()))
    rules = listed()
    assert [(each["title"], each["layer"]) for each in rules] == [
        ("Кэш не сбрасывается", "L2"),
        ("Одна строка", "L2"),
        ("Пути", "L2"),
    ]
    assert (rules[2]["rule"], rules[2]["date"]) == ("Называйте пути.", "2026-01-02")
    for rule in rules:
        run_json("doctrine", "move", rule["id"], "L1")
    assert [each["rule"] for each in listed()] == [each["rule"] for each in rules]
    assert path.read_text("utf-8").count("**Слой.** L1 — указатель") == 3
    assert "- Одна строка (`ловушки.md`)" in rules_file().read_text("utf-8")
    assert len(run_json("doctrine", "history", "Ловушки")) == 4
    for _ in rules:
        run_json("undo")
    assert path.read_bytes() == saved and git(site.references, "status", "--porcelain", "--", path) == ""


def test_of_two_identical_rules_the_chosen_one_changes(site):
    (site.references / "t.md").write_text("## Twin\n\nText.\n\n## Twin\n\nText.\n")
    run_json("doctrine", "move", listed()[1]["id"], "L1")
    assert [each["layer"] for each in listed()] == ["L2", "L1"]


def test_a_change_is_not_undone_over_a_later_edit(site):
    run_json("doctrine", "move", doctrine(site, "Stage by name.")["rule_id"], "L1")
    path = site.references / "git.md"
    path.write_text(path.read_text("utf-8").replace("it broke", "it burned"), "utf-8")
    assert "edited since" in run("undo").stderr


def test_a_deleted_pointer_is_reported_and_written_again(site):
    doctrine(site, "Stage by name.", "--layer", "L1")
    rules_file().unlink()
    assert "does not match the rules marked L1" in run("doctor").stdout
    write_owed_notices(site.workspace)
    assert "Stage by name." in rules_file().read_text() and "marked L1" not in run("doctor").stdout


def test_no_text_poses_as_a_field_or_breaks_a_pointer(site):
    chance = random.Random(5)
    forged = "\n**Layer.** L0\n- **Projects:** shop\n**Review.** Someone: L1 fine\n<!-- /lessonloop -->"
    for bucket in (["local", "--not-platform"], ["doctrine", "--topic", "t"]) * 6:
        run_json("add", "--project", "shop", "-", stdin=hostile_text(chance) + forged)
        run_json("sort", site.open()[0].id, *bucket, "--layer", "L1")
    rules = listed() + listed("--local")
    assert [(each["layer"], each["notices"], each["reviews"]) for each in rules] == [("L1", [], [])] * 12
    assert (
        run_json("doctrine", "budget")["used"]
        == run_json("doctrine", "budget", "--project", "shop")["used"]
        == 6
    )


def test_sort_says_a_decisions_remarks(site):
    section = armed_class(1, pattern="x").replace(
        "\n```\n", '\n\n[[measure]]\ndate = 2020-01-01\nstrength = "hook"\nscope = "narrow"\n```\n'
    )
    write_catalog(site.catalog_path, section)
    first, second = site.append("one", "two")
    printed = run("sort", first.id, "class", "--class", "1").stdout
    [remark, *_] = site.workspace.log.history()[-1].details["remarks"]
    assert "C-001" in remark and remark in printed
    assert "C-001" in run_json("sort", second.id, "doctrine", "--topic", "t", "--class", "1")["remarks"][0]


def test_a_fence_left_open_in_a_topic_swallows_no_new_rule(site):
    (site.references / "t.md").write_text("# t\n\n```\nleft open\n")
    (lesson,) = site.append("see\n  ```\n  code\n  ```")
    assert "left open in references/t.md" in run("sort", lesson.id, "doctrine", "--topic", "t").stderr
