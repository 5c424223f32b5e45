"""A second opinion in the workbench."""

import asyncio
import os
import sys

import pytest

from lessonloop.core.advisor.advisor import Choice
from lessonloop.core.advisor.presets import as_typed
from lessonloop.core.triage.advice.agreement import Tally, agreement
from support.advisor import ScriptedAdvisor, listed_in, scripted_advisor
from support.ollama import ollama
from support.operator import LARGE, SMALL, workbench
from support.site import run, run_json

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])

FLAG = "I guessed a flag's meaning from its name"
DRAFT = {"title": "A lock outlived its owner", "statement": "Nobody frees it.", "question": "Who frees it?"}
RULES = {
    "flag": {"classes": ["C-003", "C-001"], "reason": "It [bold]only[/] looks like a flag."},
    "lock": {"new_class": DRAFT},
}
DEMO_RULES = {
    "sitemap": {
        "classes": ["C-001", "C-012", "C-003"],
        "reason": "The job's exit code was believed, and nobody opened the file that it was meant to fill.",
    },
    "git stash": {"classes": ["C-004"]},
    "seed data": {"bucket": "local"},
    "coupon": {"new_class": DRAFT},
    "sed -i": {"bucket": "doctrine"},
    "port 3000": {"reason": "A busy port, worked round at once."},
}


async def until(operator, condition):
    async with asyncio.timeout(30):
        while not condition():
            await operator.handled()
            await asyncio.sleep(0.02)


async def test_the_first_press_says_what_leaves_and_sends_only_once_saved(site):
    advisor = ScriptedAdvisor(site.root / "my model", {"opinions": RULES})
    site.append(FLAG, "a typo")
    async with workbench() as operator:
        await operator.press("v")
        assert "2 open lessons" in operator.reads("#about") and "Anthropic" in operator.reads("#about")
        await operator.press("escape", "v", "right", "right", "tab")
        await operator.write("no-such-advisor")
        await operator.press("enter")
        assert operator.screen == "AdvisorForm" and "was not found" in operator.status
        operator.app.screen.command.value = as_typed(advisor.argv)
        assert advisor.prompts == []
        await operator.press("enter")
        assert "Advice on 2 lessons" in operator.status
        assert "It [bold]only[/] looks like a flag." in operator.reads("#suggestions")
        assert [row.split("✦")[1].strip() for row in operator.reads("#list").split("\n")] == [
            "C-003",
            "trash",
        ]
        await operator.press("v")
        assert "Every lesson here has advice" in operator.status and len(advisor.prompts) == 1
        await operator.press("A", "right", "enter")
        assert "off" in operator.status and run("advise").exit_code == 1


async def test_the_ollama_preset(site, monkeypatch):
    advisor = ScriptedAdvisor(site.root / "model", {"opinions": {}})
    site.append("a typo")
    with ollama(monkeypatch, Choice("command", command=advisor.argv).advisor().ask) as requests:
        async with workbench() as operator:
            await operator.type_ahead("v", "right", "tab", *"qwen3:8b")
            assert "stays on this machine" in operator.reads("#about")
            await operator.press("enter")
            assert "Advice on 1 lesson." in operator.status
    assert [asked["model"] for _, asked in requests] == ["qwen3:8b"]


async def test_digits_keep_their_meaning_and_first_suggestions_are_counted(site):
    scripted_advisor(site.workspace, {"opinions": RULES})
    site.append(*(f"{FLAG}, {word}" for word in ("once", "twice", "thrice", "again")), "a stale lock")
    async with workbench() as operator:
        await operator.press("7")
        assert "No class is offered" in operator.status
        await operator.press("1", "escape", "v", "9")
        assert "No class is offered" in operator.status
        await operator.type_ahead("1", "7")
        await operator.press("escape", "c")
        assert operator.reads("#list").count("✦ advice") == 2
        await operator.press("enter", "n")
        assert {name: operator.app.screen.values[name] for name in DRAFT} == DRAFT
        await operator.press("ctrl+s")
        history = site.workspace.log.history()
        assert [each.classes for each in history] == [["C-002"], ["C-002"], ["C-003"], ["C-003"], ["C-004"]]
        assert history[1].details["suggested"] == {
            "words": "C-002",
            "advice": "C-003",
            "bucket": "class",
            "founded": False,
        }
        counted = agreement(site.workspace)
        assert (counted.words, counted.advice, counted.words_when_advised) == ((2, 5), (3, 4), (1, 4))
        await operator.press("u")
        assert agreement(site.workspace).advice == Tally(2, 3)
    assert "words 2 of 4 (50%), advice 2 of 3 (67%); words on those lessons 1 of 3" in run("advise").stdout
    assert run_json("advise", "status")["agreement"]["words"] == {"chosen": 2, "decisions": 4, "rate": 0.5}


async def test_a_changed_catalog_withdraws_the_advice(site):
    scripted_advisor(site.workspace, {"opinions": RULES})
    site.append("a stale lock", FLAG)
    async with workbench() as operator:
        await operator.press("v", "n", "ctrl+s")
        assert "✦" not in operator.reads("#suggestions") + operator.reads("#list")
        assert "v asks again" in operator.reads("#detail")
        await operator.press("u", "j")
        assert "7 C-003" in operator.reads("#suggestions")


async def test_marked_lessons_are_asked_again_and_show_only_advice_that_they_share(site):
    advisor = scripted_advisor(site.workspace, {"opinions": RULES})
    site.append(FLAG, "another flag", "a typo")
    async with workbench() as operator:
        await operator.press("v", "space", "space", "v")
        assert len(listed_in(advisor.prompts[1], "text")) == 2
        assert "7 C-003" in operator.reads("#suggestions")
        await operator.press("space", "7")
        assert "No class is offered" in operator.status


async def test_a_bad_answer_leaves_the_words_and_a_message(site):
    scripted_advisor(site.workspace, {"opinions": RULES, "cut": 60})
    site.append(FLAG)
    async with workbench() as operator:
        before = operator.reads("#suggestions")
        await operator.press("v")
        assert "cut short" in operator.status and "1 lesson keeps the ranking by words" in operator.status
        assert operator.reads("#suggestions") == before and before.startswith("1 C-002")


async def test_a_cache_that_cannot_be_read_stops_only_the_advice(site):
    advisor = scripted_advisor(site.workspace, {"opinions": RULES})
    (site.workspace.state / "cache" / "advice.jsonl").mkdir(parents=True)
    site.append(FLAG)
    async with workbench() as operator:
        await operator.press("v")
        assert "advice.jsonl" in operator.status and advisor.prompts == []
        await operator.press("n", "escape", "c", "enter")
        assert site.workspace.log.history()[0].classes == ["C-002"]


async def test_sorting_goes_on_meanwhile_and_stopping_keeps_what_came(site):
    advisor = scripted_advisor(site.workspace, {"opinions": {}}, {"held": True})
    site.append(*(f"slip {number}" for number in range(30)))
    async with workbench() as operator:
        operator.send("v")
        await until(operator, lambda: len(advisor.prompts) == 2 and "✦ trash" in operator.reads("#list"))
        assert "20 of 30" in operator.app.screen.activity.plain
        operator.send("t", "C")
        await until(operator, lambda: len(site.open()) == 29 and operator.screen == "CatalogPage")
        await operator.type_ahead("I", "v")
        assert "Stopped. Advice on 20 lessons" in operator.status
        assert operator.app.screen.activity == ""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
async def test_quitting_ends_the_advisor(site):
    advisor = scripted_advisor(site.workspace, {"held": True})
    site.append("a typo")
    async with workbench() as operator:
        operator.send("v")
        await until(operator, lambda: advisor.calls)
    async with asyncio.timeout(20):
        while os.path.exists(f"/proc/{advisor.calls[0]['pids'][0]}"):
            await asyncio.sleep(0.02)


async def test_advised_trash_goes_with_one_key_and_returns_with_one_undo(site):
    scripted_advisor(site.workspace, {"opinions": RULES})
    texts = ["a typo", "PowerShell ate the quotes", FLAG, "a slip", "a wait"]
    site.append(*texts)
    async with workbench() as operator:
        await operator.press("V")
        assert "No lesson here is advised as trash" in operator.status
        await operator.press("v", "V", "escape")
        assert site.texts() == texts
        await operator.press("V", "end", "space", "t")
        assert site.texts() == ["PowerShell ate the quotes", FLAG, "a wait"]
        assert len(site.workspace.log.history()) == 1
        await operator.press("u")
        assert site.texts() == operator.queue == texts
        await operator.press("V", "home", "space", "t")
        assert site.texts() == [FLAG]


@both_sizes
def test_inbox(demo, picture, size):
    scripted_advisor(demo, {"opinions": DEMO_RULES})

    async def story(operator):
        await operator.press("v", "/")
        await operator.write("shop")
        await operator.press("enter")
        await operator.press(*"j" * next(at for at, text in enumerate(operator.queue) if "sitemap" in text))
        shown = operator.reads("#suggestions")
        assert all(line in shown for line in ("7 C-001", "8 C-012", "9 C-003", "1 C-001"))

    picture(story, size)


@both_sizes
def test_review(demo, picture, size):
    scripted_advisor(demo, {"opinions": DEMO_RULES})

    async def story(operator):
        await operator.press("v", "p", *"shop", "enter", "V")
        assert "Platform facts · 0 of 1 ticked" in operator.reads("#list")
        await operator.press("j", "j")
        assert "A busy port" in operator.reads("#detail")

    picture(story, size)


def test_setup(demo, picture):
    async def story(operator):
        await operator.press("r", "1", "v")
        assert "40 open lessons" in operator.reads("#about") and "words 1 of 1" in operator.reads("#about")

    picture(story)


def test_many_lessons_need_a_yes(site, picture, monkeypatch):
    advisor = scripted_advisor(site.workspace, {"opinions": {}})
    site.append(*(f"slip {number}" for number in range(101)))
    # The scripted command's path differs from run to run.
    monkeypatch.setattr("lessonloop.core.advisor.presets.as_typed", lambda argv: "my-model")

    async def story(operator):
        await operator.press("v", "escape")
        assert advisor.prompts == []
        await operator.press("v", "y")
        assert len(advisor.prompts) == 6
        await operator.press("*", "v")
        assert "101 open lessons" in operator.reads("#choices")

    picture(story)
