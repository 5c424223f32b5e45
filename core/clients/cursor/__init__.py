"""Cursor."""

from lessonloop.core.clients.client import Client


class Cursor(Client):
    name = "cursor"
    title = "Cursor"
    folder_variable = "LESSONLOOP_CURSOR_FOLDER"
    """Ours, since Cursor has none."""
    folder_name = ".cursor"
    has_transcripts = False


CLIENT = Cursor()
