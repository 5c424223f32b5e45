"""Someone at the workbench: presses keys, waits until all is quiet, and reads the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key

from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.app import Workbench

SMALL, LARGE = (80, 24), (160, 50)


class Operator:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def wait(self):
        """Until no message is on its way and no thread is at work, several times in a row."""
        quiet = 0
        while quiet < 3:
            await self.handled()
            quiet = 0 if await asyncio.wait_for(self.app.background.idle(), 60) else quiet + 1
            # Textual lays nothing out for a moment after a page is turned, and else only on a timer.
            if self.app._batch_count or (self.app.is_running and self.app.screen._layout_required):
                quiet = 0
                await asyncio.sleep(0.01)
        assert "Unexpected" not in self.app.status.plain, self.app.status.plain

    async def handled(self):
        """Until the keys sent so far are handled, whatever the threads are doing."""
        landed = asyncio.Event()
        if self.app.call_later(landed.set):
            await asyncio.wait_for(landed.wait(), 60)
            await self.pilot.pause(0)

    def send(self, *keys):
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(Key(name, " " if key == "space" else key if len(key) == 1 else None))

    async def press(self, *keys):
        for key in keys:
            await self.type_ahead(key)

    async def type_ahead(self, *keys):
        """Sends keys as fast as a terminal can, without waiting for any of them."""
        self.send(*keys)
        await self.wait()

    async def write(self, text):
        await self.type_ahead(*text)

    async def notice_changes(self):
        self.app.poll()
        await self.wait()

    def reads(self, selector):
        """What a widget of the screen in sight has drawn."""
        widget = self.app.screen.query_one(selector)
        widget.render_lines(widget.outer_size.region)
        return "\n".join(widget.render_line(y).text.rstrip(" ▐") for y in range(widget.size.height)).strip(
            "\n"
        )

    @property
    def screen(self):
        return type(self.app.screen).__name__

    @property
    def status(self):
        return self.app.status.plain

    @property
    def lesson(self):
        return self.app.sitting.current.text

    @property
    def queue(self):
        return [lesson.text for lesson in self.app.sitting.shown]


@asynccontextmanager
async def workbench(workspace=None, size=SMALL):
    app = Workbench(workspace or Workspace())
    try:
        async with app.run_test(size=size) as pilot:
            operator = Operator(pilot)
            await operator.wait()
            yield operator
    finally:
        assert app.background.drain() == []
