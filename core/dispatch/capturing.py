"""From a report to the inbox, once: one report comes by several events, and the parent may repeat it."""

import hashlib
import os
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.core.dispatch import storage
from lessonloop.core.dispatch.context import Context
from lessonloop.core.dispatch.reports import lessons_in
from lessonloop.core.inbox.file import Inbox
from lessonloop.core.inbox.lesson import LESSON_LIMIT, stamp
from lessonloop.core.secrets import mask

LONGEST = LESSON_LIMIT // 10


def capture(context: Context) -> None:
    texts = {_essence(text): text for text in (_cut(mask(item)) for item in lessons_in(context.call.report))}
    marks = {essence: _mark(context, essence) for essence in texts}
    fresh = [text for essence, text in texts.items() if _is_first(marks[essence])]
    try:
        if fresh:
            _deliver(context, fresh)
    except Exception:
        for text in fresh:
            storage.discard(marks[_essence(text)])
        raise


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
    captured = (
        each for each in inbox.read().lessons.values() if f"session={call.session}" in each.stamp.split()
    )
    appended = (each for each in inbox.unticked() if not each.stamp)
    known = {_essence(lesson.text) for lesson in (*captured, *appended)}
    details = {"session": call.session, "agent": call.reporter, **details}
    source = "subagent" if call.reporter else "agent"
    stamped = stamp(source, None, **{name: printable(value) for name, value in details.items()})
    inbox.append((text, stamped) for text in texts if _essence(text) not in known)


def _essence(text: str) -> str:
    return " ".join(text.replace("→", "->").casefold().split()).rstrip(".")


def _mark(context: Context, essence: str) -> str:
    digest = hashlib.sha256(essence.encode(errors="replace")).hexdigest()[:20]
    return os.path.join(context.conversation, f"lesson-{digest}")


def _is_first(mark: str) -> bool:
    with suppress(OSError):
        return storage.claim(mark)
    return True


def _cut(text: str) -> str:
    if len(text) <= LONGEST:
        return text
    return f"{text[: LONGEST // 2]} [{len(text) - LONGEST:,} characters cut] {text[-LONGEST // 2 :]}"
