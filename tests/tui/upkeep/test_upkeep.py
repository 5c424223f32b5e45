import os
import time

import pytest
import time_machine

from lessonloop.core.store.workspace import Workspace
from support.hook import armed_class, write_catalog
from support.operator import LARGE, SMALL, workbench

DAY = 86_400


@pytest.fixture
def site(site):
    write_catalog(site.catalog_path, "## C-001 — A class\n\n**Status.** OPEN\n")
    (site.shop / "audit/work-incidents.md").write_text("### W-001 — The feed was empty\n", encoding="utf-8")
    os.utime(site.workspace.config_path, (time.time(), time.time()))
    return site


async def test_the_demo_is_not_overdue(demo):
    async with workbench() as operator:
        assert operator.app.overview.upkeep == ""
        assert "upkeep" not in operator.reads("#tabs")


async def test_overdue_upkeep_shows_in_the_header_until_its_key_runs_it(site):
    async with workbench() as operator:
        assert "overdue" not in operator.reads("#tabs")
        with time_machine.travel(time.time() + 3 * DAY, tick=False):
            await operator.notice_changes()
            assert operator.reads("#tabs").endswith("U upkeep overdue")
            await operator.press("U")
            assert "it has never run" in operator.reads("#list")
            await operator.press("escape")
            assert operator.queue == ["shop:W-001 — The feed was empty"]
            assert "overdue" not in operator.reads("#tabs")


async def test_every_tab_and_both_alarms_fit_in_80_columns(site):
    site.append(*(f"lesson {number}" for number in range(1200)))
    with site.inbox_path().open("ab") as inbox:
        inbox.write(b"- [ ] \xff\n")
    os.utime(site.workspace.config_path, (0, 0))
    async with workbench() as operator:
        header = operator.reads("#tabs")
        assert all(
            f" {name} " in header for name in ("Inbox", "Catalog", "History", "Health", "Rules", "Ledger")
        )
        assert "U overdue  ! 1" in header or "U upkeep overdue  ! 1" in header


async def test_closing_the_dialog_does_not_stop_the_run(site):
    async with workbench() as operator:
        await operator.type_ahead("U", "escape")
        assert operator.status == "✓ Upkeep is done. Harvest: 1 entry brought into the inbox."
        await operator.press("U", "r")
        assert operator.status == "✓ Upkeep is done. Harvest: nothing new."


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_a_failed_task_says_why(site, picture, size):
    from lessonloop.core.guard.install.installer import install

    install(Workspace())
    write_catalog(site.catalog_path, armed_class(2, pattern="mv ", fires=["rm x"], quiet=["ls"]))

    async def story(operator):
        await operator.press("U")
        assert "C-002: Trigger 1: It stayed quiet" in operator.reads("#list")
        assert (operator.app.overview.upkeep, operator.status) == ("failed", "✗ Upkeep failed: verify.")

    picture(story, size)
