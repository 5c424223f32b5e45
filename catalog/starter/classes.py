"""The starter classes, and which of them a catalog still lacks.

Each is a file in `data/`: its prose in both languages, then a line of dashes, then its machine block.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.language import Language
from lessonloop.catalog.model import ErrorClass

_DATA = Path(__file__).with_name("data")
_DIVIDER = "\n# ---\n"
_MARK = "# starter: "
_USUAL_VERSION = 2
"""Of a class whose file names none. It stands after the name in the mark, where release 0.1.0 wrote none."""
_MEASURE = {"en": "The trigger asks the question.", "ru": "Триггер задаёт вопрос."}


@cache
def _files() -> dict[str, tuple[dict[str, Any], str]]:
    """By lasting name: what stands above the dashes, and the machine block."""
    files = {}
    for path in sorted(_DATA.glob("*.toml")):
        head, _, machine = path.read_text(encoding="utf-8").partition(_DIVIDER)
        files[path.stem.partition("-")[2]] = tomllib.loads(head), machine
    return files


def _todays_mark(name: str) -> str:
    head, _ = _files().get(name, ({}, ""))
    return f"{_MARK}{name} {head.get('version', _USUAL_VERSION)}"


@cache
def starter_classes(language: Language = "en") -> dict[str, ErrorClass]:
    """Unnumbered classes, by their lasting names."""
    drafts = {}
    for name, (head, machine) in _files().items():
        fields = {"measure": _MEASURE[language], **head[language]}
        drafts[name] = ErrorClass.draft(language, **fields, machine=f"{_todays_mark(name)}\n{machine}")
    return drafts


def starter_mark(error_class: ErrorClass) -> str:
    """The name of the starter class that it is, or stands in for; empty if there is none."""
    found = re.search(rf"^{_MARK}(\S+)", error_class.value("machine"), re.MULTILINE)
    return found[1] if found else ""


def marked_as(error_class: ErrorClass, name: str) -> ErrorClass:
    """As today's version of that starter class."""
    mark = _todays_mark(name)
    machine, replaced = re.subn(rf"(?m)^{_MARK}{re.escape(name)}(?!\S).*", mark, error_class.value("machine"))
    return error_class.with_value("machine", machine if replaced else f"{mark}\n{machine}")


def starter_version(error_class: ErrorClass) -> str:
    found = re.search(rf"^{_MARK}\S+ +(\S+)", error_class.value("machine"), re.MULTILINE)
    return found[1] if found else "1"


def missing_from(catalog: Catalog, language: Language = "en") -> dict[str, ErrorClass]:
    """One that was reworded or retired is still there: its mark, or else its title, tells."""
    marks = set(re.findall(rf"^{_MARK}(\S+)", catalog.text, re.MULTILINE))
    titles = {known.title.casefold() for known in catalog.classes}
    return {
        name: draft
        for name, draft in starter_classes(catalog.language(language)).items()
        if name not in marks and draft.title.casefold() not in titles
    }
