"""Delivers each of the project's doctrine notices once, with a prompt."""

import os

from lessonloop.core.base import storage
from lessonloop.core.base.home import NOTICES, READ
from lessonloop.core.session.context import Context
from lessonloop.core.session.conversation import Lock

NOTICES_A_PROMPT = 3
NOTICE_LENGTH = 1500
"""The client hands the model 10,000 characters whole, and other jobs have their say too."""


def run(context: Context) -> None:
    name, root = context.location[0], context.registered_folder
    folder = os.path.join(root, NOTICES)
    if not root or context.call.agent or not _unread(folder):
        return
    # On Windows, two renames of one file can both succeed.
    with Lock(os.path.join(context.places.conversations, "notices", storage.file_name(name))):
        waiting = _unread(folder)
        for path in waiting[:NOTICES_A_PROMPT]:
            if text := _take(context, path):
                context.answer.notes.append(f"lessonloop: a notice for {name}, shown once.\n{text}")
    if more := len(waiting[NOTICES_A_PROMPT:]):
        context.answer.notes.append(f"lessonloop: notices that wait for the next prompt: {more}.")


def _unread(folder: str) -> list[str]:
    """Oldest first. A link could name any file of the user's, so it is no notice."""
    found = []
    for path in storage.files_in(folder):
        name = os.path.basename(path).lower()
        if name.endswith(".md") and not name.endswith(READ) and not os.path.islink(path):
            try:
                if os.path.isfile(path):
                    found.append((os.stat(path).st_mtime_ns, path))
            except OSError:
                continue
    return [path for _, path in sorted(found)]


def _take(context: Context, path: str) -> str:
    """The notice's text, if it is this hook that marks it as read."""
    read = path[: -len(".md")] + READ
    try:
        text = _bounded(path, read)
        os.replace(path, read)
    except FileNotFoundError:
        return ""
    except OSError as error:
        context.fault("notices", error)
        return ""
    try:  # noqa: SIM105 (contextlib is not loaded from Python 3.12 on)
        os.utime(read)  # When it was read.
    except OSError:
        pass
    return text


def _bounded(path: str, kept_at: str) -> str:
    most = 4 * NOTICE_LENGTH + 4
    with open(path, "rb") as file:
        data = file.read(most)
        file.seek(max(len(data), os.fstat(file.fileno()).st_size - most))
        data += file.read(most)
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    if len(text) <= NOTICE_LENGTH:
        return text
    tail = NOTICE_LENGTH // 3
    return f"{text[: NOTICE_LENGTH - tail]}\n[cut for length; the whole is in {kept_at}]\n{text[-tail:]}"
