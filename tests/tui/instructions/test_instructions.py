"""The Instructions page, as a user works through it."""

import json

import pytest
import time_machine

from support.advisor import scripted_advisor
from support.hook import Agent
from support.instructions import EDIT, Shop, days_ago
from support.operator import LARGE, SMALL, workbench
from support.site import run

RULES = """\
# Shop

The shop sells tea. Prices are kept in cents.

- Follow `.lint.yml`.
- Use `pnpm`, not `npm`.
- Never silence the [b]linter[/b].

## Before every commit

CI fails if you skip these:

```sh
make fmt
make test
```
"""


@pytest.fixture
def shop(site):
    shop = Shop(site)
    files = {"CLAUDE.md": RULES, "GEMINI.md": "Будь краток.\n", ".lint.yaml": "", "Makefile": "fmt test:\n"}
    shop.commit(files, days_ago(4.5))
    for day in range(1, 7):
        shop.converse(days_ago(day), EDIT, *(["make fmt", "make test"] if day < 3 else []), "git commit -m x")
    return shop


def said(operator, selector="#detail"):
    return " ".join(operator.reads(selector).split())


def rules_in(shop):
    return (shop.folder / "CLAUDE.md").read_text()


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_the_rules_to_act_on_come_first(shop, picture, size):
    async def story(operator):
        await operator.press("N")
        assert "`.lint.yml` does not exist" in said(operator)
        assert "sells tea" not in said(operator, "#list")
        await operator.press("j", "j")
        assert "broken 2 of 2 times" in said(operator)
        assert "Since then: broken 2 of 4 times" in said(operator)

    picture(story, size)


def test_all_rules_and_the_cost_of_a_file(shop, picture):
    async def story(operator):
        await operator.press("D", "i", "f")
        assert "[b]linter[/b]" in said(operator, "#list")
        await operator.press("home")
        assert "within the budget of 3,000" in said(operator)

    picture(story)


async def test_one_key_arms_a_rule_even_when_typed_ahead_and_one_undoes_it(shop):
    async with workbench() as operator:
        await operator.type_ahead("N", "j", "a")
        assert "CLAUDE.md:6 is armed, as C-004" in operator.status
        assert "Armed as C-004" in said(operator)
        assert "Can you use `pnpm` here, not `npm`?" in Agent(shop.folder).shell("npm test").denial
        await operator.press("s")
        assert "no longer than a pointer" in operator.status
        await operator.press("enter")
        assert "Using `npm` in place of `pnpm`" in said(operator, "#list")
        await operator.press("N", "u")
        assert "arms it" in said(operator)
        assert Agent(shop.folder, "s2").shell("npm test").silent
        await operator.press("k", "a")
        assert "has no drafted trigger" in operator.status


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_a_rule_that_has_held_is_offered_for_shrinking(shop, picture, size):
    run("instructions", "arm", "CLAUDE.md:11", "--project", "shop")
    for day in range(1, 8):
        shop.converse(days_ago(-day), EDIT, "make fmt && make test && git commit")
    run("scan")

    async def story(operator):
        await operator.press("N", "j", "j")
        assert "held: shrink?" in said(operator, "#list")
        await operator.press("s", "enter")
        assert rules_in(shop).endswith("## Before every commit\n\n`git commit`: see lessonloop C-004.\n")
        assert "Armed as C-004: held" in said(operator)
        await operator.press("u")
        assert rules_in(shop) == RULES
        await operator.press("s")
        await operator.write("Check first")
        assert "+ Check first (lessonloop C-004)" in said(operator)

    with time_machine.travel(days_ago(-9), tick=False):
        picture(story, size)


async def test_a_stale_rule_is_corrected_in_its_file(shop):
    async with workbench() as operator:
        await operator.press("N", "e", *["backspace"] * 4)
        await operator.type_ahead(*"aml`.", "enter")
        assert "- Follow `.lint.yaml`.\n" in rules_in(shop)
        assert "stale" not in said(operator, "#list")
        await operator.press("u")
        assert rules_in(shop) == RULES


async def test_an_edit_in_another_program_shows_and_is_never_overwritten(shop):
    async with workbench() as operator:
        await operator.press("N", "e")
        shop.write({"CLAUDE.md": "Never run `git stash`.\n"})
        await operator.type_ahead("x", "enter")
        assert "has changed meanwhile" in said(operator)
        await operator.press("escape", "y")
        await operator.notice_changes()
        assert "git stash" in said(operator, "#list")
        assert rules_in(shop) == "Never run `git stash`.\n"


async def test_the_advisor_is_asked_only_after_consent_and_its_draft_can_be_armed(shop):
    assert "No advisor is chosen" in run("instructions", "advise", "--project", "shop").stderr
    advisor = scripted_advisor(shop.site.workspace)
    prompts = run("instructions", "advise", "CLAUDE.md:7", "--project", "shop", "--dry-run").stdout
    sent = next(json.loads(line) for line in prompts.split("\n") if line.startswith('{"id"'))
    advisor.reply(json.dumps([{"rule": sent["id"], "adds": "noqa", "fires": ["noqa"], "quiet": ["x"]}]))
    async with workbench() as operator:
        await operator.type_ahead("N", "/", *"linter", "enter")
        await operator.press("v", "escape")
        assert advisor.prompts == []
        await operator.press("v", "y")
        assert "not broken in 4 conversations" in said(operator)
        await operator.press("a")
        assert Agent(shop.folder).use("Write", file_path="a.py", content="noqa").denial


async def test_another_project_can_be_chosen_and_tab_goes_on_from_doctrine(shop):
    shop.site.project("billing")
    async with workbench() as operator:
        await operator.press("N", "p")
        await operator.type_ahead(*"bill", "enter")
        assert "No agent loads an instruction file" in said(operator)
        await operator.press("a")
        assert "Move to a rule first" in operator.status
        await operator.press("tab")
        assert operator.screen == "LedgerPage"
