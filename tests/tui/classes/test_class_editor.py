"""Founding, finding and editing classes by keyboard."""

import threading

from textual.events import Paste

from support.operator import LARGE, workbench
from support.site import run_json


def edit_outside(site, old, new):
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(old.encode(), new.encode(), 1))


async def test_a_class_is_founded_on_a_lesson(site):
    site.append("expected the retry to be safe → got a double refund → send an idempotency key")
    async with workbench() as operator:
        await operator.press("c", "ctrl+n", "ctrl+s")
        assert (operator.screen, operator.status) == ("ClassEditor", "✗ Question is empty.")
        await operator.type_ahead("enter", "enter", *"Did the first try go through?")
        assert operator.app.screen.query_one("#question").border_subtitle == "29/120"
        await operator.press("ctrl+s")
    founded = run_json("class", "show", "C-004")
    title = "Expected the retry to be safe, got a double refund"
    assert (founded["title"], founded["incidents"]) == (title, ["shop:W-003"])
    assert f"| C-004 | {title} | 1 | no | OPEN |" in site.catalog_path.read_text(encoding="utf-8")
    assert site.open() == []


async def test_saving_one_field_changes_its_bytes_alone(site):
    site.catalog_path.write_bytes(b"\xef\xbb\xbf" + site.catalog_path.read_bytes().replace(b"\n", b"\r\n"))
    before = site.catalog_path.read_bytes()
    async with workbench() as operator:
        await operator.type_ahead("C", "j", "e", "tab", *" Ever.", "ctrl+s")
    assert site.catalog_path.read_bytes() == before.replace(b"is never read.", b"is never read. Ever.")


async def test_outside_edits_survive_a_save(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "e", *" again")
        edit_outside(site, "## Summary", "## C-009 — By hand\n\n**Status.** OPEN\n\n## Summary")
        edit_outside(site, "None yet.", "A check in CI.")
        await operator.press("ctrl+s")
    catalog = site.workspace.catalog()
    assert catalog.get("C-009").title == "By hand"
    assert catalog.get("C-001").title.endswith("result again")
    assert catalog.get("C-001").value("measure") == "A check in CI."


async def test_a_clash_in_one_field_returns_the_typed_text(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "e", *" again")
        edit_outside(site, "An exit code", "A status")
        await operator.press("ctrl+s")
        assert "edited since" in operator.status
        assert operator.app.screen.values["title"].endswith("result again")
        assert "replaces the title that was written meanwhile: A status" in operator.reads("#detail")
        await operator.press("escape")
        assert operator.screen == "Question"
    assert site.workspace.catalog().get("C-001").title.startswith("A status")


async def test_an_old_defect_stops_no_save(site):
    edit_outside(site, "Have you opened", "Have you really " + "really " * 20 + "opened")
    async with workbench() as operator:
        await operator.press("C", "e")
        operator.app.screen.set_focus(operator.app.screen.query_one("#status"))
        await operator.press("right", "ctrl+s")
    assert "| C-001 | Exit code for result | 2 | yes | COVERED-narrow |" in site.catalog_path.read_text(
        "utf-8"
    )


async def test_the_catalog_is_searched_and_ordered(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "/", *"backslahses", "enter")
        assert [each.id for each in operator.app.screen.rows.items] == ["C-003"]
        assert "weakly protected" in operator.reads("#detail")
        await operator.press("escape", "o", "o")
        assert [each.id for each in operator.app.screen.rows.items] == ["C-001", "C-003", "C-002"]


async def test_typing_replaces_what_the_lesson_filled_in_and_a_trigger_replaces_no_signature(site):
    site.append("expected `pay --retry now` to be safe → got a double refund → send a key")
    async with workbench() as operator:
        await operator.type_ahead("n", *"A blind retry", "enter", *"It may have run.", "enter", *"Did it?")
        await operator.type_ahead("ctrl+t", *"--retry", "ctrl+s")
        await operator.press("ctrl+s")
    founded = site.workspace.catalog().get("C-004")
    assert (founded.title, founded.statement) == ("A blind retry", "It may have run.")
    assert founded.value("signature") == "`ask on before_tool shell --retry`"


async def test_a_trigger_that_fails_its_example_is_named_before_saving(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "e", "ctrl+t", *"zap", "tab", *"other", "ctrl+s")
        assert "Trigger 1 fails an example" in operator.reads("#detail")


async def test_shrinking_the_terminal_keeps_what_was_typed(site):
    site.append("a lesson")
    async with workbench(size=LARGE) as operator:
        await operator.type_ahead("n", *"Typed", "ctrl+t", "escape")
        for size in ((60, 20), LARGE, (20, 6), LARGE):
            await operator.pilot.resize_terminal(*size)
            await operator.wait()
        assert operator.app.screen.values["title"] == "Typed"


async def test_pasted_lines_are_joined_in_a_field_of_one_line(site):
    async with workbench() as operator:
        await operator.press("C", "n")
        operator.app.post_message(Paste("one\r\ntwo\r\n"))
        await operator.wait()
        assert operator.app.screen.values["title"] == "one two"


async def test_the_catalog_opens_on_the_class_that_was_just_joined(site):
    site.append("see C-002")
    async with workbench() as operator:
        await operator.press("1", "escape", "C")
        assert operator.app.screen.current.id == "C-002"


async def test_the_cursor_goes_to_a_class_that_was_just_founded(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "n", *"A guess", "enter", *"It guessed.", "enter", *"Sure?", "ctrl+s")
        assert operator.app.screen.current.id == "C-004"


async def test_work_that_ends_after_its_dialog_has_closed_is_dropped(site):
    async with workbench() as operator:
        await operator.press("C", "e")
        editor, closed, shown = operator.app.screen, threading.Event(), []
        editor.read("first", lambda: "in time", shown.append)
        await operator.wait()
        editor.read("second", closed.wait, shown.append)
        editor.dismiss(None)
        closed.set()
        await operator.wait()
        assert shown == ["in time"]
