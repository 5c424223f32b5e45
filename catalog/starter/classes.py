"""The starter classes, and which of them a catalog still lacks.

Each is a file in `data/`: its prose in both languages, then a line of dashes, then its machine block.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.language import Language
from lessonloop.catalog.model import ErrorClass

_DATA = Path(__file__).with_name("data")
_DIVIDER = "\n# ---\n"
_MARK = "# starter: "
_MEASURE = {"en": "The trigger asks the question.", "ru": "Триггер задаёт вопрос."}


@cache
def starter_classes(language: Language = "en") -> dict[str, ErrorClass]:
    """Unnumbered classes, by their lasting names."""
    drafts = {}
    for path in sorted(_DATA.glob("*.toml")):
        name = path.stem.partition("-")[2]
        prose, _, machine = path.read_text(encoding="utf-8").partition(_DIVIDER)
        fields = {"measure": _MEASURE[language], **tomllib.loads(prose)[language]}
        drafts[name] = ErrorClass.draft(language, **fields, machine=f"{_MARK}{name}\n{machine}")
    return drafts


def starter_mark(error_class: ErrorClass) -> str:
    """The name of the starter class that it is, or stands in for; empty if there is none."""
    found = re.search(rf"^{_MARK}(\S+)", error_class.value("machine"), re.MULTILINE)
    return found[1] if found else ""


def marked_as(error_class: ErrorClass, name: str) -> ErrorClass:
    if starter_mark(error_class) == name:
        return error_class
    return error_class.with_value("machine", f"{_MARK}{name}\n{error_class.value('machine')}")


def missing_from(catalog: Catalog, language: Language = "en") -> list[ErrorClass]:
    """One that was reworded or retired is still there: its mark, or else its title, tells."""
    marks = set(re.findall(rf"^{_MARK}(\S+)", catalog.text, re.MULTILINE))
    titles = {known.title.casefold() for known in catalog.classes}
    return [
        draft
        for name, draft in starter_classes(catalog.language(language)).items()
        if name not in marks and draft.title.casefold() not in titles
    ]
