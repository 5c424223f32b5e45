"""A backtest from start to end: which files, whose projects, progress and cancellation."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import explained
from lessonloop.core.clients.past.records import Record, ToolCall, ToolResult
from lessonloop.core.guard.backtest.replay import Replay
from lessonloop.core.guard.backtest.report import Report
from lessonloop.core.guard.backtest.sources import open_source, source_files
from lessonloop.core.session.rebuilding import QUESTIONS_PER_CALL
from lessonloop.core.store.workspace import Workspace

_PROGRESS_STEPS = 200
_LOOK_AHEAD = 50


def backtest(
    workspace: Workspace,
    classes: Iterable[ErrorClass] | None = None,
    files: Sequence[Path] = (),
    *,
    project: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Report:
    """Writes nothing. `classes` need not be saved; by default they are the catalog's.

    `files` are transcripts, JSON Lines of commands or folders of either; by default the user's transcripts.
    With `project`, only what happened there counts, and a command with no folder is taken to have.
    `progress` gets bytes done and in all. Once `cancelled` says so, the report so far is returned.
    """

    @cache
    def project_of(folder: str) -> str:
        if not folder:
            return project or ""
        owner = workspace.project_at(Path(folder.replace("\0", "")))
        return owner.name if owner else ""

    chosen = workspace.catalog().classes if classes is None else classes
    replay = Replay(chosen, workspace.config().get(QUESTIONS_PER_CALL), project_of)
    sizes = source_files(files)
    named = {Path(os.path.abspath(path)) for path in files}
    for record in _records(sizes, named, replay.report, progress):
        if cancelled():
            replay.report.cancelled = True
            break
        if project is None or project_of(record.cwd).casefold() == project.casefold():
            replay.feed(record)
    return replay.finished()


def _records(
    sizes: dict[Path, int], named: set[Path], report: Report, progress: Callable[[int, int], None]
) -> Iterator[Record]:
    total, done, shown = sum(sizes.values()), 0, 0
    progress(0, total)
    for path, size in sizes.items():
        try:
            with explained("read", path):
                source, is_empty = open_source(path), True
                for record in _with_hindsight(source):
                    record.conversation, is_empty = record.conversation or str(path), False
                    yield record
                    if (reached := done + min(size, source.lines.offset)) - shown > total / _PROGRESS_STEPS:
                        progress(shown := reached, total)
            report.skipped_lines += source.lines.skipped
            if is_empty and size and path in named:
                raise Refusal(
                    f"{path} holds no calls. Give a Claude Code transcript, or UTF-8 JSON Lines such as "
                    '{"command": "ls"}.'
                )
        except Refusal as refusal:
            if path in named:
                raise
            report.problems.append(str(refusal))
        done += size
    progress(total, total)


def _with_hindsight(records: Iterable[Record]) -> Iterator[Record]:
    """Today's disk cannot say whether a file was new then. The call's result can, so it is read first."""
    ahead: deque[Record] = deque()
    for record in records:
        if isinstance(record, ToolCall):
            record.event.new_file = False
        elif isinstance(record, ToolResult):
            record.call.event.new_file = record.created_file
        ahead.append(record)
        if len(ahead) > _LOOK_AHEAD:
            yield ahead.popleft()
    yield from ahead
