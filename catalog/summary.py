"""The catalog's summary table: a row a class, of which we keep status, count and signature in step."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from lessonloop.catalog.keys import CLASS_ID, class_id
from lessonloop.catalog.language import fold, language_of
from lessonloop.catalog.markdown import Line, cells_of, scan
from lessonloop.catalog.model import STATUS, ErrorClass, status_in
from lessonloop.catalog.protection import has_signature

_COLUMNS = {
    "status": r"status|статус",
    "count": r"incident|manifestation|count|cases|occurrence|проявлен|инцидент|случа|кол-во|количество",
    "signature": r"signature|trigger|сигнатур|триггер",
    "title": r"name|title|имя|название",
}
_ID_CELL = re.compile(rf"[\s*`\[]*{CLASS_ID}")
_COUNT = re.compile(r"[\s*`]*(\d{1,9})")
_REMARK = re.compile(r"(?P<opening>[\s*`]*[(,;—–-]\s*)(?:(?:was|было) (?P<then>\d{1,9}): )?(?P<words>.*\w.*)")
_YES_OR_NO = re.compile(r"[\s*`]*(?:(?P<yes>yes|есть|да)|none|no|нет)\b", re.IGNORECASE)
_DIVIDER = re.compile(r"(?=.*\|)[\s|:]*-[\s|:-]*$")


@dataclass(frozen=True)
class Summary:
    text: str
    """The whole catalog."""
    header: Line
    body: list[Line]
    """The divider, then the rows."""

    @classmethod
    def find(cls, text: str, sections: list[tuple[int, int]]) -> "Summary | None":
        """The last table outside the classes' `sections` that has a row a class."""
        edges = [0, *(edge for span in sections for edge in span), len(text)]
        for start, end in reversed(list(zip(edges[::2], edges[1::2], strict=True))):
            if "|" not in text[start:end]:
                continue
            lines = [line._replace(start=line.start + start) for line in scan(text[start:end])]
            for table in reversed(list(cls._tables(text, lines))):
                if table._is_summary():
                    return table
        return None

    @classmethod
    def _tables(cls, text: str, lines: list[Line]) -> Iterator["Summary"]:
        for is_table, run in groupby(lines, lambda line: "|" in line.text and not line.literal):
            rows = list(run) if is_table else []
            if divider := next((at for at in range(1, len(rows)) if _DIVIDER.match(rows[at].text)), None):
                yield cls(text, rows[divider - 1], rows[divider:])

    def _is_summary(self) -> bool:
        first_column = fold(cells_of(self.header.text)[self._id_column]).strip()
        has_classes = self._rows() or (len(self.body) == 1 and first_column in ("class", "класс", "id"))
        return bool(has_classes and {"status", "count"} & self._columns().keys())

    @property
    def _id_column(self) -> int:
        return int(self.header.text.lstrip().startswith("|"))

    def _columns(self) -> dict[str, int]:
        columns: dict[str, int] = {}
        for index, heading in enumerate(cells_of(self.header.text)):
            name = next((name for name, words in _COLUMNS.items() if re.search(words, fold(heading))), None)
            if name and index != self._id_column:
                columns.setdefault(name, index)
        return columns

    def _rows(self) -> dict[str, Line]:
        found = ((_ID_CELL.match(line.text.lstrip().removeprefix("|")), line) for line in reversed(self.body))
        return {class_id(int(cell[1])): line for cell, line in found if cell}

    @property
    def listed(self) -> list[str]:
        return sorted(self._rows())

    def row(self, identifier: str) -> str | None:
        line = self._rows().get(identifier)
        return line.text if line else None

    def figures(self, identifier: str) -> tuple[int | None, str]:
        """The count and the status that a class's row claims."""
        cells = cells_of(self.row(identifier) or "")
        named = {name: cells[index] for name, index in self._columns().items() if index < len(cells)}
        count = _COUNT.match(named.get("count", ""))
        return int(count[1]) if count else None, status_in(named.get("status", "").strip())

    def claims_signature(self, identifier: str) -> bool | None:
        """None unless the class's row says a plain yes or no."""
        cells, index = cells_of(self.row(identifier) or ""), self._columns().get("signature")
        said = _YES_OR_NO.match(cells[index]) if index is not None and index < len(cells) else None
        return bool(said["yes"]) if said else None

    def with_row(self, identifier: str, row: str | None) -> str:
        """The catalog with that class's row replaced, added at the end, or (None) removed."""
        line = self._rows().get(identifier)
        if line is None:
            end = self.body[-1].start + len(self.body[-1].text)
            return self.text if row is None else f"{self.text[:end]}\n{row}{self.text[end:]}"
        new = "" if row is None else f"\n{row}"
        return self.text[: line.start - 1] + new + self.text[line.start + len(line.text) :]

    def in_step(self, old: ErrorClass, new: ErrorClass) -> str | None:
        """The row after a change. The count moves by the change: owners count some cases their own way."""
        row = self.row(new.id)
        if row is None:
            return None
        cells = cells_of(row)
        for name, index in self._columns().items():
            cell = cells[index] if index < len(cells) else ""
            change = len(new.incidents) - len(old.incidents)
            if name == "count" and change and cell:
                cells[index] = self._recounted(cell, change)
            if name == "status" and new.status not in ("", old.status) and (status := STATUS.search(cell)):
                cells[index] = cell[: status.start(1)] + new.status + cell[status.end(1) :]
            if name == "signature" and cell and has_signature(new) != has_signature(old):
                cells[index] = f" {self._yes_or_no(has_signature(new))} "
        return "|".join(cells)

    def _recounted(self, cell: str, change: int) -> str:
        """The owner's remark was about the old count, and now says so."""
        if not (count := _COUNT.match(cell)):
            return cell
        number, rest = max(0, int(count[1]) + change), cell[count.end() :]
        if remark := _REMARK.fullmatch(rest):
            then = int(remark["then"] or count[1])
            was = "было" if language_of(self.header.text) == "ru" else "was"
            lead = "" if then == number else f"{was} {then}: "
            rest = remark["opening"] + lead + remark["words"]
        return f"{cell[: count.start(1)]}{number}{rest}"

    def _yes_or_no(self, yes: bool) -> str:
        return (("нет", "есть") if language_of(self.header.text) == "ru" else ("no", "yes"))[yes]

    def new_row(self, new: ErrorClass) -> str:
        values = {
            "status": new.status,
            "count": str(len(new.incidents)),
            "signature": self._yes_or_no(has_signature(new)),
            "title": new.title.replace("|", "\\|"),
        }
        cells = [" " if heading.strip() else "" for heading in cells_of(self.header.text)]
        for name, index in self._columns().items():
            cells[index] = f" {values[name]} "
        cells[self._id_column] = f" {new.id} "
        return "|".join(cells).strip()
