"""Lessons that belong in a project's inbox and are not there. Each is brought in once.

An agent in a git worktree appends to that worktree's copy of the inbox. And an editor that had the inbox open
can save over what the hook captured meanwhile, so the hook keeps a copy for a week.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.base.files import append_lines
from lessonloop.core.base.home import INBOX
from lessonloop.core.base.location import linked_worktrees
from lessonloop.core.store.inbox.file import Inbox
from lessonloop.core.store.inbox.lesson import Lesson, as_item
from lessonloop.core.store.workspace import Project, Workspace

_KEPT = timedelta(days=7)


def keep_copies(workspace: Workspace, project: str, stamped_texts: list[tuple[str, str]]) -> None:
    if stamped_texts:
        path = _folder(workspace, project) / f"{datetime.now(UTC).date()}.md"
        with suppress(Refusal, OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            append_lines(path, "\n".join(as_item(*each) for each in stamped_texts))


def bring_in_strays(workspace: Workspace, project: Project) -> None:
    """Whatever cannot be read or written now is tried again at the next listing."""
    with suppress(Refusal, OSError):
        inbox, folder = workspace.inbox(project), _folder(workspace, project.name)
        elsewhere = list(_elsewhere(workspace, project, folder))
        if not elsewhere:
            return
        present, log = inbox.read().lessons, workspace.log.refreshed()
        strays = [each for each in elsewhere if each.id not in present and each.id not in log.sorted]
        # A capture that was reworded in the inbox has another id, and the same stamp.
        known = {each.id for each in elsewhere}
        reworded = {each.stamp for each in present.values() if each.id not in known} if strays else set()
        for lesson in strays:
            mark = str(folder / "brought" / lesson.id)
            if not (lesson.detail("session") and lesson.stamp in reworded) and storage.claim(mark):
                try:
                    inbox.append([(lesson.text, lesson.stamp)])
                except Refusal:
                    storage.discard(mark)


def _elsewhere(workspace: Workspace, project: Project, copies: Path) -> Iterator[Lesson]:
    paths = [Path(root, INBOX) for root in linked_worktrees(str(project.folder))]
    for path in sorted(copies.glob("*.md")):
        if time.time() - os.path.getmtime(path) > _KEPT.total_seconds():
            storage.discard(str(path))
        else:
            paths.append(path)
    for path in paths:
        with suppress(Refusal):
            yield from Inbox(project.name, path, workspace.state / "cache" / "inboxes").unticked()


def _folder(workspace: Workspace, project: str) -> Path:
    return workspace.state / "captured" / storage.file_name(project)
