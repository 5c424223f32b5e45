import pytest

from support.advisor import scripted_advisor
from support.doctrine import arm, become, doctrine, notices_in, rules_file, set_budget
from support.hook import Agent, armed_class
from support.operator import LARGE, SMALL, workbench
from support.site import run_json

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


def only_rule(*options):
    [rule] = run_json("doctrine", "list", *options)
    return rule


async def test_doctrine_takes_four_keys_and_tells_nobody_unasked(site):
    billing = site.project("billing")
    site.append("the same in billing")
    async with workbench() as operator:
        await operator.type_ahead("d", *"dates", "enter", "enter")
        assert "Unprotected" in operator.reads("#layer") and "[ ] billing" in operator.reads("#audience")
        await operator.press("enter")
        assert "L2, unprotected" in operator.status
    assert only_rule()["topic"] == "dates" and notices_in(billing) == []


async def test_a_layer_and_projects_typed_ahead(site):
    billing, other = site.project("billing"), site.project("other")
    site.append("the same in other")
    async with workbench() as operator:
        await operator.type_ahead(
            "d", *"dates", "enter", "enter", "1", "space", "down", "space", "space", "enter"
        )
    assert (len(notices_in(other)), notices_in(billing)) == (1, [])
    assert "the same in other" in rules_file().read_text()


async def test_projects_are_searched_for(site):
    for name in ("billing", "other"):
        site.project(name)
    site.append("x")
    async with workbench() as operator:
        await operator.type_ahead("d", *"dates", "ctrl+t", *"othr", "tab", *"bil", "enter")
        await operator.press("ctrl+s")
    assert [each["project"] for each in only_rule()["notices"]] == ["other", "billing"]


async def test_l0_asks_for_the_class(site):
    arm(site)
    site.append("see C-001")
    async with workbench() as operator:
        await operator.type_ahead("d", *"git", "enter", "enter", "0", "enter")
        assert operator.screen == "ClassPicker"
        await operator.press("enter")
        assert "C-001 asks: Is risk 1" in operator.reads("#layer")
        await operator.press("enter")
    assert (only_rule()["layer"], only_rule()["classes"]) == ("L0", ["C-001"])


async def test_a_full_budget_gives_the_form_back(site):
    set_budget(site, 1)
    doctrine(site, "Old rule.", "--layer", "L1")
    site.append("new")
    async with workbench(size=LARGE) as operator:
        await operator.type_ahead("d", "enter", *" words", "enter", "1")
        assert "Old rule." in " ".join(operator.reads("#detail").split())
        await operator.press("enter")
        assert "L1 is full" in operator.status and operator.app.screen.rule.value == "new words"
        await operator.press("enter", "enter", "2", "enter")
    assert [each["layer"] for each in run_json("doctrine", "list")] == ["L1", "L2"]


async def test_a_local_lesson_takes_one_more_key(site):
    arm(site)
    site.append("plain", "always", "see C-001", "stays")
    async with workbench() as operator:
        await operator.type_ahead("l", "l", "l", "1", "l", "0", "enter", "l", "escape")
    assert [each["layer"] for each in run_json("doctrine", "list", "--local")] == ["L2", "L1", "L0"]
    assert site.texts() == ["stays"]


async def test_a_class_founded_on_a_local_lesson_acts_in_its_project(site):
    from lessonloop.catalog.model import ErrorClass
    from lessonloop.core.triage.choice import Sorting
    from lessonloop.core.triage.sorting import sort

    first, _ = site.append("one", "two")
    new = ErrorClass(armed_class(0, pattern="seed").replace("shop:W-000 (2026-03-02)", "None yet.").strip())
    sort(site.workspace, [first], Sorting("local", layer="L0", new_class=new))
    assert (
        Agent(site.shop).shell("make seed").denial
        and Agent(site.project("other"), "s2").shell("make seed").silent
    )
    async with workbench() as operator:
        await operator.type_ahead("l", "0", "ctrl+n", "tab", "tab", *"Seeded?", "ctrl+s")
        assert "No trigger of C-005" in operator.status and operator.screen == "ClassEditor"


async def test_every_change_on_the_page_is_undone(site):
    arm(site)
    billing = site.project("billing")
    doctrine(site, "Never reset.", "--class", "1")
    run_json("trigger", "verify")
    before = site.files()
    async with workbench() as operator:
        await operator.type_ahead("D", "1")
        assert "Never reset." in rules_file().read_text() and "L1 always  Never reset." in operator.reads(
            "#list"
        )
        await operator.type_ahead("t", *"bill", "enter")
        assert "billing unread" in operator.reads("#detail")
        await operator.press("0", "2", "s")
        assert "→ C-001" in operator.reads("#detail")
        await operator.press(*"uuuuu")
        assert "L2 look-up Never reset." in operator.reads("#list")
    assert site.files() == before and notices_in(billing) == []


async def test_the_page_notices_a_reading_and_filters_exactly(site):
    doctrine(site, "Never reset.", "--to", "shop")
    doctrine(site, "Name the [red]encoding.", "--layer", "L1", topic="text")
    async with workbench() as operator:
        await operator.press("D")
        assert "read 0/1" in operator.reads("#list")
        Agent(site.shop).prompt()
        await operator.pilot.pause(1.2)
        await operator.wait()
        assert "read 1/1" in operator.reads("#list")
        await operator.type_ahead("/", *"l1")
        assert "[red]encoding" in operator.reads("#list") and "git" not in operator.reads("#list")
        await operator.write(" reviewed")
        assert "Nothing fits" in operator.reads("#list")


async def test_reviews_by_a_teammate_and_by_the_advisor(site):
    doctrine(site, "Never reset.")
    advisor = scripted_advisor(site.workspace, '{"layer": "L1", "where": "in most work"}')
    async with workbench() as operator:
        await operator.press("D", "r")
        assert "cannot judge their own" in operator.status and operator.screen == "DoctrinePage"
        await operator.press("v", "escape")
        assert advisor.prompts == []
        await operator.press("v", "y")
        become(site, "Teammate")
        await operator.type_ahead("r", *"before a reset", "enter", "enter")
    assert [(each["layer"], each["where"]) for each in only_rule()["reviews"]] == [
        ("L1", "in most work"),
        ("L0", "before a reset"),
    ]


async def test_a_slow_advisor_is_stopped(site):
    doctrine(site, "Never reset.")
    scripted_advisor(site.workspace, {"held": True, "text": '{"layer": "nowhere"}'})
    async with workbench() as operator:
        await operator.press("D", "v")
        operator.send("y")
        await operator.pilot.pause(0.3)
        await operator.press("escape")
        assert "stopped" in operator.status
    assert only_rule()["review"] == "unreviewed"


async def test_keys_on_an_empty_page_only_say_so(site):
    async with workbench() as operator:
        await operator.press("D", *"012rvsth")
        assert "press d in the Inbox" in operator.reads("#detail") and "no topic" in operator.status


@both_sizes
def test_the_page(demo, picture, size):
    async def story(operator):
        await operator.press("l", "1", "D", "j", "j", "j")
        assert "billing read 2026-03-26" in operator.reads("#detail")

    picture(story, size)


def test_a_topic_and_its_history(demo, picture):
    async def story(operator):
        await operator.press("D", "2", "k")
        assert "1 of 20 lines" in operator.reads("#detail")
        await operator.press("h")
        assert "- **Layer.** L1" in operator.reads("#list")

    picture(story)


@both_sizes
def test_placing_doctrine(demo, picture, size):
    async def story(operator):
        await operator.type_ahead("d", *"retries", "enter", "enter", "1", "space")
        assert "[x] shop" in operator.reads("#audience") and "30%" in operator.reads("#layer")

    picture(story, size)


def test_placing_a_local_lesson(demo, picture):
    async def story(operator):
        await operator.press("l")
        assert "0 of 20 lines" in operator.reads("#budget")

    picture(story)


def test_telling(demo, picture):
    async def story(operator):
        await operator.press("D", "j", "t")
        assert "suggested" in operator.reads("#list")

    picture(story)


def test_reviewing(site, picture):
    doctrine(site, "Read `git status`, then name each path that you stage.")
    become(site, "Teammate")

    async def story(operator):
        await operator.type_ahead("D", "r", *"before git add -A", "enter")
        assert "it broke" not in operator.reads("#wording")

    picture(story)


def test_asking_the_advisor(demo, picture):
    from lessonloop.core.store.config import store

    store(demo.config_path, "settings", "advisor", "claude")

    async def story(operator):
        await operator.press("D", "v")
        assert "whenever you read" in operator.reads("#choices")

    picture(story)
