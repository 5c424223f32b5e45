"""Doctrine is a file a topic in the references."""

import re

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.workspace import Workspace

_TOPIC = re.compile(r"\w[\w.+-]{0,79}")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def topics(workspace: Workspace) -> list[str]:
    files = workspace.references.glob("*.md")
    return sorted((path.stem for path in files if path != workspace.catalog_path), key=str.casefold)


def topic_named(workspace: Workspace, typed: str) -> str:
    """The existing topic of that name in any letter case, or a new name that is a safe file name anywhere."""
    name = re.sub(r"\.md$", "", typed.strip(), flags=re.IGNORECASE)
    new = "-".join(name.split())
    for topic in topics(workspace):
        if topic.casefold() in (name.casefold(), new.casefold()):
            return topic
    if not new:
        raise Refusal("Doctrine needs a topic.")
    if (
        not _TOPIC.fullmatch(new)
        or _WINDOWS_DEVICE.match(new)
        or new.casefold() == workspace.catalog_path.stem
    ):
        raise Refusal(f"{typed!r} cannot name a topic. Use up to 80 letters, digits, `.`, `_` and `-`.")
    return new
