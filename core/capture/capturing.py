"""From a report to the inbox, once: one report comes by several events, and the parent may repeat it."""

import os
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.catalog.triggers.text import cut, digest
from lessonloop.core.base import storage
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.reports import lessons_in
from lessonloop.core.session.context import Context
from lessonloop.core.session.conversation import Lock
from lessonloop.core.store.inbox.file import Inbox
from lessonloop.core.store.inbox.lesson import LESSON_LIMIT, is_nothing, stamp
from lessonloop.core.store.strays import keep_copies

LONGEST = LESSON_LIMIT // 10


def capture(context: Context) -> None:
    items = (cut(mask(item), LONGEST) for item in lessons_in(context.call.report))
    # An item that was only a secret is nothing now, and the inbox would refuse it with all the others.
    texts = {_mark(context, text): text for text in items if not is_nothing(text)}
    if not texts:
        return
    # A mark follows its lesson, so that a hook which is killed leaves the lesson to the next event.
    with Lock(os.path.join(context.conversation, "lessons")):
        fresh = {mark: text for mark, text in texts.items() if not os.path.exists(mark)}
        if fresh:
            _deliver(context, list(fresh.values()))
        with suppress(OSError):
            for mark in fresh:
                storage.claim(mark)


def _deliver(context: Context, texts: list[str]) -> None:
    workspace = context.workspace
    if context.project != workspace.unregistered:
        try:
            _append(context, workspace.inbox(context.project), texts)
        except Refusal as refusal:
            context.fault("capture", f"{refusal} Its lessons went to the inbox of unregistered folders.")
        else:
            return
    _append(context, workspace.inbox(workspace.unregistered), texts, folder=context.call.folder)


def _append(context: Context, inbox: Inbox, texts: list[str], **details: str) -> None:
    call = context.call
    # Marks are pruned or may not be writable, and an agent may have appended the lesson by itself.
    known = {
        _comparable_text(lesson.text)
        for lesson, is_open in inbox.latest()
        if f"session={call.session}" in lesson.stamp.split() or (is_open and not lesson.stamp)
    }
    details = {"session": call.session, "agent": call.reporter, **details}
    source = "subagent" if call.reporter else "agent"
    stamped = stamp(source, None, **{name: printable(value) for name, value in details.items()})
    new = [(text, stamped) for text in texts if _comparable_text(text) not in known]
    inbox.append(new)
    keep_copies(context.workspace, inbox.project, new)


def _comparable_text(text: str) -> str:
    return " ".join(text.replace("→", "->").casefold().split()).rstrip(".")


def _mark(context: Context, text: str) -> str:
    return os.path.join(context.conversation, f"lesson-{digest(_comparable_text(text))}")
