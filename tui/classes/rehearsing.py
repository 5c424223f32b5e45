"""A replay of the past that follows a form: each change starts it again, and the one before is called off."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from lessonloop.catalog.model import ErrorClass
from lessonloop.core.guard.arming.wording import NO_HISTORY
from lessonloop.core.guard.backtest.report import Report, TriggerResult
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.core.guard.backtest.wording import rate_sentence, summary_lines
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Reader
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, field, ink, meter

Result = TypeVar("Result")
Job = Callable[[Callable[[int, int], None], Callable[[], bool]], Result]
"""It gets what to tell its progress to, and what to ask whether it is called off."""


class LiveReplay(Generic[Result]):
    def __init__(
        self, bench: Bench, redraw: Callable[[], object], files: Callable[[], Sequence[Path]] = tuple
    ) -> None:
        """`files` gives the transcripts to replay; with none, all are."""
        self._files = files
        self._bench = bench
        self._redraw = redraw
        self._subject: list[object] = []
        self._share = 0.0
        self._failure = ""
        self.result: Result | None = None

    def stop(self) -> None:
        self._subject, self._share, self._failure, self.result = [], 0.0, "", None

    def start(self, subject: object, job: Job[Result]) -> None:
        """Nothing starts again while `subject` stays the same."""
        if self._subject == [subject]:
            return
        self.stop()
        current = self._subject = [subject]

        def is_stale() -> bool:
            return self._subject is not current or not self._bench.is_running

        def advanced(done: int, total: int) -> None:
            share = round(done / (total or 1) * 20) / 20
            if share != self._share and not is_stale():
                self._share = share
                self._bench.call_later(lambda: is_stale() or self._redraw())

        def finished(result: Result | None, failure: str = "") -> None:
            if not is_stale():
                self.result, self._failure = result, failure
                self._redraw()

        self._bench.background.read(
            "backtest",
            partial(job, advanced, is_stale),
            finished,
            lambda error: finished(None, str(error)),
            delay=0.3,
        )

    def waiting(self) -> Iterator[Block]:
        """What stands in the place of a result."""
        if self._failure:
            yield field("!", self._failure, 2, "warn")
        elif self.result is None and self._subject:
            yield ink(meter(self._share, 12, "name"), (" replaying your past conversations", "muted"))


class LiveBacktest(LiveReplay[Report]):
    @property
    def report(self) -> Report | None:
        return self.result

    def follow(self, classes: Sequence[ErrorClass]) -> None:
        """With no classes, it only stops."""
        if classes:
            self.start(
                [each.value("machine") for each in classes],
                lambda progress, cancelled: backtest(
                    self._bench.workspace, classes, self._files(), progress=progress, cancelled=cancelled
                ),
            )
        else:
            self.stop()

    def blocks(self, samples: int = 0) -> Iterator[Block]:
        yield from self.waiting()
        report = self.report
        if report and not report.conversations:
            yield field("·", ink((NO_HISTORY, "muted")), 2)
        elif report:
            for result in report.triggers:
                name = (
                    f"Trigger {result.index + 1}"
                    if len(report.classes) == 1
                    else f"{result.class_id}/{result.index + 1}"
                )
                yield from _result_blocks(
                    result, name if report.triggers[1:] else "In your past conversations it", samples
                )
            if report.interrupted:
                each = f"{report.interruptions_per_conversation:.2f} interruptions a conversation"
                yield field("·", ink((f"{each}, at most {report.most_interruptions}", "muted")), 2)


def _result_blocks(result: TriggerResult, name: str, samples: int) -> Iterator[Block]:
    sentence = f"{name} {'' if result.among_tool else 'has '}{rate_sentence(result)}."
    yield field("!", ink((sentence, "bad")), 2, "bad") if result.noisy else field("↺", sentence, 2, "name")
    for sample in result.samples[:samples]:
        yield Hang(ink("    "), ink((sample, "code")), 2)


class BacktestReader(Reader):
    SIZE = "large"

    def __init__(self, classes: Sequence[ErrorClass]) -> None:
        super().__init__("Backtest", ())
        self._tried = classes
        self.backtest = LiveBacktest(self.bench, self._show)

    def on_mount(self) -> None:
        self.backtest.follow(self._tried)
        self._show()

    def on_unmount(self) -> None:
        self.backtest.follow(())

    def _show(self) -> None:
        report = self.backtest.report
        totals = [*map(ink, summary_lines(report)), BLANK] if report and report.conversations else []
        self.pane.show([*totals, *self.backtest.blocks(samples=3)] or [ink("The catalog has no triggers.")])
