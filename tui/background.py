"""Work that must not hold up a key: files, git and matching run in threads, and report back here."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")
Failed = Callable[[Exception], object]

_SECONDS_FOR_A_KEY = 0.025


class Background:
    def __init__(self, failed: Failed) -> None:
        self._failed = failed
        self._lanes: dict[str, ThreadPoolExecutor] = defaultdict(partial(ThreadPoolExecutor, 1))
        self._latest: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._unreported: set[Future[Any]] = set()
        self._key_at = 0.0

    def note_key(self) -> None:
        self._key_at = time.monotonic()

    def give_way(self) -> None:
        """A long job calls this often. Threads share one interpreter, so it would double a key's time."""
        if (left := self._key_at + _SECONDS_FOR_A_KEY - time.monotonic()) > 0:
            time.sleep(left)

    def write(
        self, job: Callable[[], Result], done: Callable[[Result], object], failed: Failed | None = None
    ) -> None:
        """Runs `job` after every earlier write. It is never dropped, not even by quitting."""
        future = self._lanes["write"].submit(job)
        self._unreported.add(future)

        async def report() -> None:
            await asyncio.wait([waited := asyncio.wrap_future(future)])
            self._unreported.discard(future)
            await self._deliver(waited, done, failed)

        self._start(report())

    def read(
        self,
        lane: str,
        job: Callable[[], Result],
        done: Callable[[Result], object],
        failed: Failed | None = None,
        delay: float = 0,
    ) -> None:
        """Runs `job` in a thread of that name. A newer job in the same lane supersedes it."""

        async def run() -> None:
            await asyncio.sleep(delay)
            await self._deliver(asyncio.wrap_future(self._lanes[lane].submit(job)), done, failed)

        self.cancel(lane)
        self._latest[lane] = self._start(run())

    def cancel(self, lane: str) -> None:
        if task := self._latest.pop(lane, None):
            task.cancel()

    def is_busy(self, lane: str) -> bool:
        return lane in self._latest and not self._latest[lane].done()

    async def finished(self, lane: str) -> None:
        while self.is_busy(lane):
            await asyncio.wait([self._latest[lane]])

    async def written(self) -> None:
        await asyncio.wrap_future(self._lanes["write"].submit(lambda: None))

    async def idle(self) -> bool:
        """Waits for all work, and says whether there was any."""
        was_busy = bool(self._tasks)
        while self._tasks:
            await asyncio.wait(self._tasks)
        return was_busy

    def _start(self, work: Any) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._failed(error)

    async def _deliver(
        self, future: asyncio.Future[Result], done: Callable[[Result], object], failed: Failed | None
    ) -> None:
        try:
            result = await future
        except Exception as error:
            (failed or self._failed)(error)
        else:
            done(result)

    def stop_reporting(self) -> None:
        for task in self._tasks:
            task.cancel()

    def drain(self) -> list[BaseException]:
        """Waits for the writes, and gives the failures that no screen was left to show."""
        for name, lane in self._lanes.items():
            lane.shutdown(wait=name == "write", cancel_futures=name != "write")
        return [error for future in self._unreported if (error := future.exception())]
