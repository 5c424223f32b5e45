"""L1: the rules file that the agent always loads. Our part of it is made from the rules marked L1."""

import re
from collections.abc import Container, Sequence
from pathlib import Path

from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import as_title, gap_after
from lessonloop.core.base.home import LOCAL_LESSONS
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients import client_named
from lessonloop.core.spread.doctrine.rules import Place, Rule, Shelf
from lessonloop.core.spread.rules_block import BEGIN, END, OUR_BLOCK
from lessonloop.core.store.inbox.lesson import parts_of, proposed_rule
from lessonloop.core.store.workspace import Workspace

POINTER_WIDTH = 160

_LEADS: dict[Language, str] = {
    "en": "Lessons from earlier work. The full text of each is in `{}`.",
    "ru": "Уроки прежней работы. Полный текст каждого — в `{}`.",
}
# The client would load whatever file `@path` names. It leaves code spans alone.
_IMPORT = re.compile(r"((?<![`\\])(`+)(?!`).+?(?<!`)\2(?!`))|(?<![^\W_])\\*@")


def pointer_file(workspace: Workspace, project: str = "") -> Path:
    return client_named().rules_file(workspace.path(project, "") if project else None)


def gist_of(rule: Rule) -> str:
    """A local lesson is kept whole, and what it teaches is its workaround."""
    return proposed_rule(rule.text) if rule.place.project else rule.text


def without_imports(text: str) -> str:
    return _IMPORT.sub(lambda found: found[1] or r"\@", text)


def pointer_line(rule: Rule, written: Container[str] = ()) -> str:
    """A line `written` in the words of release 0.1.0 stays, so that an upgrade changes no user's file."""
    parts = parts_of(rule.text) if rule.place.project else None
    earlier = [f"{parts.got} → {parts.workaround}", parts.workaround] if parts and parts.workaround else []
    *old_lines, line = (
        f"- {without_imports(as_title(mask(words), POINTER_WIDTH))}{_ending(rule.place)}"
        for words in (*earlier, gist_of(rule))
    )
    return next((each for each in old_lines if each in written), line)


def _ending(place: Place) -> str:
    return f" (`{place.topic}.md`)" if place.topic else ""


def always_loaded(shelves: Sequence[Shelf]) -> list[Rule]:
    marked = (shelf for shelf in shelves if "L1" in shelf.text or "l1" in shelf.text)
    return [rule for shelf in marked for rule in shelf.rules if rule.layer == "L1"]


def own_lines(text: str) -> int:
    """How many lines the user keeps in the file, beside ours."""
    return sum(bool(line.strip()) for line in OUR_BLOCK.sub("", text).split("\n"))


def with_pointers(workspace: Workspace, text: str, shelves: Sequence[Shelf], project: str = "") -> str:
    """The file's text, brought up to date. A file of rules that cannot be read keeps its pointers."""
    old = OUR_BLOCK.search(text)
    unread = tuple(_ending(shelf.place) for shelf in shelves if shelf.problem)
    written = (old[0] if old else "").split("\n")
    kept = [each for each in written if each.startswith("- ") and each.endswith(unread)]
    lines = "\n".join([*(pointer_line(rule, written) for rule in always_loaded(shelves)), *kept])
    lead = _LEADS[language_of(lines)].format(LOCAL_LESSONS if project else workspace.references.as_posix())
    ours = f"{BEGIN}\n\n{lead}\n\n{lines}\n\n{END}\n" if lines else ""
    if old is None:
        return text + gap_after(text) + ours if ours else text
    before, after = text[: old.start()], text[old.end() :]
    return before + ours + after if ours or after else before.removesuffix("\n")
