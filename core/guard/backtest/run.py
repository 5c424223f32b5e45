"""A backtest from start to end: which files, whose projects, progress and cancellation."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from lessonloop.catalog.model import ErrorClass
from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import Record, ToolCall, ToolResult
from lessonloop.core.guard.backtest.replay import Replay, Watcher
from lessonloop.core.guard.backtest.report import Report
from lessonloop.core.session.rebuilding import QUESTIONS_PER_CALL
from lessonloop.core.store.workspace import Workspace

_LOOK_AHEAD = 50


def backtest(
    workspace: Workspace,
    classes: Iterable[ErrorClass] | None = None,
    files: Sequence[Path] = (),
    *,
    project: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
    watch: Watcher = lambda event, verdict: None,
) -> Report:
    """Writes nothing. `classes` need not be saved; by default they are the catalog's.

    `files` are transcripts, JSON Lines of commands or folders of either; by default the user's transcripts.
    With `project`, only what happened there counts, and a command with no folder is taken to have.
    `progress` gets bytes done and in all. Once `cancelled` says so, the report so far is returned.
    `watch` gets each event with its verdict, a forked conversation's copies left out.
    """

    @cache
    def project_of(folder: str) -> str:
        if not folder:
            return project or ""
        owner = workspace.project_at(Path(folder.replace("\0", "")))
        return owner.name if owner else ""

    chosen = workspace.catalog().classes if classes is None else classes
    replay = Replay(chosen, workspace.config().get(QUESTIONS_PER_CALL), project_of, watch)
    history = PastConversations(files, with_commands=True, progress=progress)
    for record in _with_hindsight(history):
        if cancelled():
            replay.report.cancelled = True
            break
        if project is None or project_of(record.cwd).casefold() == project.casefold():
            replay.feed(record)
    replay.report.problems += history.problems
    replay.report.skipped_lines = sum(history.skipped_lines.values())
    return replay.finished()


def _with_hindsight(history: PastConversations) -> Iterator[Record]:
    """Today's disk cannot say whether a file was new then. The call's result can, so it is read first."""
    ahead: deque[Record] = deque()
    for transcript, record in history:
        record.conversation = record.conversation or transcript.address
        if isinstance(record, ToolCall):
            record.event.new_file = bool(record.event.new_file)
        elif isinstance(record, ToolResult):
            record.call.event.new_file = record.call.event.new_file or record.created_file
        ahead.append(record)
        if len(ahead) > _LOOK_AHEAD:
            yield ahead.popleft()
    yield from ahead
