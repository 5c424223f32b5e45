"""What a new user meets, who knows none of the method's terms."""

import re

import pytest

from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.prevention import proposed_text
from support.mistakes import mine, pasts
from support.observed import before_the_measure, work
from support.operator import LARGE, SMALL, workbench
from support.past import WRONG, own_history
from support.site import run, run_json

TERMS = re.compile(r"\b(L[012]|doctrine|class|measure|trigger|symptom|incidents?|recurrence|journal)\b", re.I)


@pytest.fixture
def shop(home):
    folder = home.parent / "shop"
    folder.mkdir()
    own_history(folder)
    return folder


def terms_in(operator, *selectors):
    return TERMS.findall("\n".join(map(operator.reads, selectors)))


def is_whole(operator, selector):
    widget = operator.app.screen.query_one(selector)
    return widget.line_count <= widget.size.height


async def test_from_the_start_to_the_verdict_no_term_is_met_and_nothing_is_out_of_sight(shop):
    async with workbench() as operator:
        assert not terms_in(operator, "#choices", "#keys")
        await operator.press("enter")
        assert not terms_in(operator, "#list", "#detail", "#keys")
        assert operator.reads("#keys") == "f fix it  o real calls  t trash  tab next page  ? help  q quit"
        assert operator.app.screen.queue.size.height >= 5
        await operator.press("f")
        assert not terms_in(operator, "#detail", "#afterwards", "#keys")
        assert is_whole(operator, "#detail") and "Health (M)" in operator.reads("#afterwards")
        await operator.press("enter")
        assert not terms_in(operator, "#choices", "#keys")
        assert "Restart running conversations" in operator.reads("#choices")
        await operator.press("y")
        assert "u undo" in operator.reads("#keys")
        await operator.press("M")
        assert not terms_in(operator, "#lead", "#list", "#detail", "#keys", "#status")
        assert is_whole(operator, "#detail") and "◆ the fix" in operator.reads("#detail")


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_health_claims_no_success_before_the_next_conversation(shop, picture, size):
    async def story(operator):
        await operator.press("enter", "f", "enter", "y", "M")
        assert "No conversation since the fix" in operator.reads("#detail")
        shown = "".join(map(operator.reads, ("#lead", "#list", "#detail")))
        assert "nothing" not in shown and "0 of 0" not in shown

    picture(story, size)


def test_health_with_nothing_fixed_says_what_it_is_for(shop, picture):
    async def story(operator):
        await operator.press("enter", "M")
        assert "Nothing is fixed yet" in operator.reads("#detail")
        assert not terms_in(operator, "#detail", "#keys")

    picture(story)


async def test_an_empty_page_offers_only_the_keys_that_can_act(site):
    site.workspace.catalog_path.unlink()
    usual = "tab next page  ? help  q quit"
    async with workbench() as operator:
        for key, own in {
            "C": "n new class  S starter classes  ",
            "H": "",
            "M": "",
            "D": "i your own  ",
            "L": "",
        }.items():
            await operator.press(key)
            assert operator.reads("#keys") == own + usual


async def test_fixing_a_rare_mistake_starts_on_a_way_that_changes_something(shop, monkeypatch):
    monkeypatch.setattr("lessonloop.core.triage.prevention.ways_for", lambda *_: ["watch", "rule"])
    async with workbench() as operator:
        await operator.press("enter", "f")
        assert "is rare" in operator.reads("#detail") and "edit the text" in operator.reads("#keys")
        await operator.press("right")
        assert "Nothing changes" in operator.reads("#detail") and "edit" not in operator.reads("#keys")
        await operator.press("left", "enter")
    assert WRONG.split()[0] in (shop / "CLAUDE.md").read_text(encoding="utf-8")


def test_with_no_history_the_first_start_says_so(home, picture, monkeypatch):
    (home.parent / "shop").mkdir()
    monkeypatch.chdir(home.parent / "shop")

    async def story(operator):
        assert "lessonloop demo" in operator.reads("#no-history")

    picture(story)


async def test_a_scan_of_no_conversation_does_not_call_the_inbox_clear(home):
    async with workbench() as operator:
        await operator.press("escape", "F")
        assert operator.reads("#detail").startswith("No past conversation was found.")


async def test_a_mistake_that_came_back_leads_the_inbox(site):
    site.append("an older lesson")
    before_the_measure(site)
    work(site, [12], goes_wrong=True)
    run("scan")
    async with workbench() as operator:
        assert operator.queue[0].startswith("Happened again") and "an older lesson" in operator.queue
        await operator.press("home")
        assert "1  record it" in operator.reads("#detail") and not terms_in(operator, "#detail", "#keys")
        await operator.press("1")
        assert "The fix   a " in operator.reads("#choices") and is_whole(operator, "#choices")


def test_a_project_that_only_a_scan_has_seen_can_be_named(shop):
    (finding,) = run_json("scan")
    assert not Workspace().registered()
    assert [each["id"] for each in run_json("inbox", "--project", "shop")] == [finding["id"]]
    assert list(shop.iterdir()) == []


@pytest.mark.parametrize(
    ("language", "rule"),
    [
        ("en", "Do not look for `docs/plan.md`: it is not there."),
        ("ru", "Не ищи `docs/plan.md`: такого пути нет."),
    ],
)
def test_a_drafted_rule_is_an_order_to_the_agent(language, rule):
    def missing(past, day):
        past.fail("cat docs/plan.md", "cat: docs/plan.md: No such file or directory")

    [finding] = mine(pasts(missing), language=language)
    assert proposed_text(finding, "rule") == rule
