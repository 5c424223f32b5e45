from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from lessonloop.core.demo.workspace import build_demo
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.app import Workbench
from support.operator import SMALL, Operator


@pytest.fixture(autouse=True)
def frozen_clock(monkeypatch):
    """Dates and commit ids are on the screens."""
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2026-06-15T09:30:00Z")
    with time_machine.travel(datetime(2026, 6, 15, 9, 30, tzinfo=ZoneInfo("UTC")), tick=False):
        yield


@pytest.fixture
def demo(home, monkeypatch):
    workspace = build_demo(home.parent / "demo")
    monkeypatch.setenv("LESSONLOOP_HOME", str(workspace.home))
    return workspace


@pytest.fixture
def picture(snap_compare):
    """Plays `story`, which makes its own assertions, and then compares the screen with its snapshot."""

    def take(story, size=SMALL):
        app = Workbench(Workspace())

        async def play(pilot):
            operator = Operator(pilot)
            await operator.wait()
            await story(operator)

        try:
            assert snap_compare(app, terminal_size=size, run_before=play)
        finally:
            app.background.drain()

    return take
