"""A small workspace's files, and the ways in which people and their editors save the same content."""

import re
from datetime import date

from support.hostile import FORMS
from support.site import FIXTURES

INBOX = """\
# Inbox

- [ ] expected a full report → got half of it → workaround count the rows <!-- 2026-03-14 source=operator -->
- [x] sorted long ago
- [ ] цены округлялись дважды
  и сумма не сошлась
- [ ] the coupon was applied twice <!-- 2026-04-15 source=subagent -->
- [ ] the basket forgot its currency
"""
JOURNAL = """\
# Work incidents

### W-001 — The feed went out empty
- **Date**: 2026-02-13
- **Class**: C-001

### W-040 — The price list lost a column
- **Date**: 2026-03-16
- **Lesson**: Count the columns.
"""
TOPIC = """\
# git

## 2026-03-24 — Take back only your own paths

**Observation.** A reset erased the edits of another agent.

**Rule.** Restore your own files by name.

**Layer.** L0

**Source.** shop:W-001

**Class.** C-002

## 2026-04-22 — Stage by name

- **Rule.** Name each path.
- **Source.** shop:P-007
"""
LOCAL = """\
# Lessons

- 2026-03-17 — Prices are in cents.
- 2026-03-18 — The stand sleeps at night.
  - **Source.** shop:W-002
"""
NOTES = (FIXTURES / "importing/lessons.md").read_text("utf-8")


def workspace_texts(language):
    """By path below the scratch folder."""
    return {
        "user/.claude/references/error-classes.md": (FIXTURES / f"catalog.{language}.md").read_text("utf-8"),
        "user/.claude/references/git.md": TOPIC,
        "shop/audit/lessons-inbox.md": INBOX,
        "shop/audit/work-incidents.md": JOURNAL,
        "shop/audit/lessons.md": LOCAL,
        "notes.md": NOTES.replace("2026-03-0", "2026-03-2"),
    }


def _replacing(pattern, new):
    """Outside machine blocks, which are TOML."""
    either = re.compile(rf"(?P<toml>```toml(?s:.*?)```)|{pattern}", re.MULTILINE)
    change = new if callable(new) else lambda found: new
    return lambda data: either.sub(lambda found: found["toml"] or change(found[0]), data.decode()).encode()


def _dates(spelling):
    return _replacing(r"\d{4}-\d\d-(?:1[3-9]|2\d)", lambda day: spelling(date.fromisoformat(day)))


_LABEL = r"\*\*[^*\n]+(?:\.\*\*|\*\*(?=:))"
_ID_DASH = r"(?<=[CWP])-(?=\d{3})"
_MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"

SAVED = {
    **{name: form for name, form in FORMS.items() if name != "lf"},
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "trailing spaces": _replacing(r"$(?=\n)", "  "),
    "trailing tabs": _replacing(r"$(?=\n)", "\t"),
    "trailing no-break spaces": _replacing(r"$(?=\n)", "\xa0"),
    "more blank lines": _replacing(r"\n\n", "\n\n\n\n"),
    "blank lines around": lambda data: b"\n\n" + data + b"\n\n",
    "stars": _replacing(r"(?:^|(?<=^  ))- ", "* "),
    "pluses": _replacing(r"(?:^|(?<=^  ))- ", "+ "),
    "numbers": _replacing(r"^- ", "1. "),
    "numbers with brackets": _replacing(r"^- ", "1) "),
    "dots": _replacing(r"^- ", "• "),
    "tabs after marks": _replacing(r"(?:(?<=^-)|(?<=#)|(?<=\])|(?<=\.\*\*)) ", "\t"),
    "tabs for indents": _replacing(r"^  ", "\t"),
    "no-break spaces after marks": _replacing(r"(?:(?<=^-)|(?<=#)|(?<=\])|(?<=\.\*\*)|(?<=\*\*:)) ", "\xa0"),
    "no-break spaces around dashes": _replacing(r" — ", "\xa0—\xa0"),
    "labels in capitals": _replacing(_LABEL, str.upper),
    "labels in lower case": _replacing(_LABEL, str.lower),
    "labels with colons": _replacing(r"\.\*\*", ":**"),
    "labels with the stop outside": _replacing(r"\.\*\*", "**."),
    "labels in underscores": _replacing(_LABEL, lambda label: label.replace("**", "__")),
    "values in lower case": _replacing(r"OPEN|COVERED|L0", str.lower),
    "statuses with dashes": _replacing(r"(?<=COVERED)-", "—"),
    "ticks in capitals": _replacing(r"\[x\]", "[X]"),
    "ids in lower case": _replacing(r"\b[CWP]-\d{3}", str.lower),
    "ids in Cyrillic": _replacing(r"\b[CP](?=-\d{3})", {"C": "С", "P": "Р"}.get),
    **{f"ids with U+{ord(dash):X}": _replacing(_ID_DASH, dash) for dash in "‑–—−"},
    **{f"titles after {dash}": _replacing(r" — ", f" {dash} ") for dash in ("-", "--", "–", "−")},
    "dates with dots": _dates(lambda day: f"{day:%d.%m.%Y}"),
    "dates with slashes": _dates(lambda day: f"{day.month}/{day.day}/{day.year}"),
    "dates with dashes": _dates(lambda day: str(day).replace("-", "–")),
    "dates in English": _dates(lambda day: f"{day:%B} {day.day}, {day.year}"),
    "dates in Russian": _dates(
        lambda day: f"{day.day}\xa0{_MONTHS.split()[day.month - 1]}\xa0{day.year}\xa0года"
    ),
}
