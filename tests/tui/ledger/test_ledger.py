import pytest

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.capture.ledger import read_ledger
from lessonloop.core.guard.checks.holding import held_blocks, hold_blocks
from lessonloop.core.guard.checks.listing import checks_in
from lessonloop.tui.classes.trigger_form import TriggerForm
from support.hook import armed_class, write_catalog
from support.ledgers import append, arm_check, dissonance, runs
from support.operator import LARGE, SMALL, workbench
from support.site import run_json

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


def claims(operator):
    return [entry.claim for entry in operator.app.screen.rows.items]


@both_sizes
def test_ledger(demo, picture, size):
    async def story(operator):
        await operator.press("L")
        assert len(claims(operator)) == 10
        assert "all tests pass now" in operator.reads("#detail") and "test_half_cent" in operator.reads(
            "#detail"
        )

    picture(story, size)


def test_agents(demo, picture):
    async def story(operator):
        await operator.press("L", "a")
        assert operator.app.screen.rows.items == ["", "main", "general-purpose"]

    picture(story)


async def test_filters_add_up_and_escape_drops_them(demo):
    async with workbench() as operator:
        await operator.press("L", "p", *"shop", "enter")
        assert len(claims(operator)) == 5
        await operator.press("a", *"main", "enter", "v", "v")
        assert len(claims(operator)) == 2
        await operator.press("/", *"212 NPM", "enter")
        assert claims(operator) == ["All 212 tests pass."]
        await operator.press("escape", "escape")
        assert len(claims(operator)) == 10


async def test_a_false_alarm_is_marked_and_taken_back_and_undo_touches_no_decision(demo):
    billing = demo.project("billing")

    async with workbench() as operator:
        await operator.press("t")
        await operator.type_ahead("L", "f")
        assert [each.claim for each in read_ledger(billing).standing] == ["The test suite is green."]
        assert "false alarm" in operator.reads("#detail")
        await operator.press("u", "u")
        assert len(read_ledger(billing).standing) == 2 and not demo.log.refreshed().history()[-1].undoes
        await operator.type_ahead("f", "f")
        assert len(read_ledger(billing).standing) == 2
        await operator.press("j", "j", "f")
        assert "Only a contradicted claim" in operator.status
        before = len(operator.queue)
        await operator.press("c", "c")
        assert len(operator.queue) == before + 1


async def test_new_and_hostile_lines_show_as_text_and_leave_the_cursor_alone(site):
    async with workbench() as operator:
        await operator.press("L")
        assert "When an agent stops" in operator.reads("#detail")
        append(site.shop, dissonance("[/] [red]x \x1b[2J token=FAKE123456", 2))
        for _ in range(2):
            operator.app.screen.redraw()
            await operator.wait()
            append(site.shop, dissonance())
        assert len(claims(operator)) == 2
        assert "[/] [red]x ␛[2J token=***" in operator.reads("#detail")


@both_sizes
def test_checks(site, picture, size, monkeypatch):
    (site.shop / "scripts").mkdir()
    (site.shop / "scripts" / "backup.sh").write_text(
        "#!/bin/sh\n# A backup from today?\nfind dumps -mtime -1 | grep -q .\n"
    )
    write_catalog(
        site.catalog_path,
        armed_class(1, pattern="migrate", check=["scripts/backup.sh"]),
        armed_class(2, pattern="DROP TABLE", mode="block"),
    )
    hold_blocks(site.workspace, map(fingerprint, triggers_of(site.workspace.catalog().get("C-002"))))

    async def story(operator):
        await operator.press("X")
        assert "pattern = 'DROP TABLE'" in operator.reads("#detail")
        await operator.press("j")
        assert "find dumps" in operator.reads("#detail") and "not trusted" in operator.reads("#detail")

    picture(story, size)


async def test_keys_accept_trust_run_and_revoke(site):
    script = arm_check(site, "exit(1)", mode="block")
    hold_blocks(site.workspace, [checks_in(site.workspace)[0].fingerprint])

    def state():
        return checks_in(site.workspace)[0].state

    async with workbench() as operator:
        await operator.press("X", "y")
        assert not held_blocks(site.workspace) and state() == "untrusted"
        await operator.press("r")
        script.write_text(script.read_text() + "\n# edited meanwhile")
        await operator.press("y")
        assert state() == "changed" and runs(site) == 0
        await operator.press("y", "r")
        assert runs(site) == 1 and "red" in operator.reads("#detail") and len(operator.queue) == 1
        await operator.press("n")
        assert state() == "untrusted"


async def test_the_trigger_form_does_not_run_a_trusted_check(site):
    arm_check(site, fires=["deploy prod"], quiet=["deploy staging"])
    run_json("checks", "trust")

    async with workbench() as operator:
        owner = site.workspace.catalog().classes[0]
        await operator.app.push_screen(TriggerForm(owner, triggers_of(owner)[0], 0))
        await operator.wait()
        await operator.write("?")
        assert [trial.unchecked for trial in operator.app.screen.trials] == [True, True]
        assert "check is not run here" in operator.reads("#detail") and runs(site) == 0
