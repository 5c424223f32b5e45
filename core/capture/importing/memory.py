"""Files with front matter, and the index of an agent's auto memory."""

import re
from datetime import date

from lessonloop.catalog.dates import find_date
from lessonloop.core.capture.importing import vocabulary
from lessonloop.core.capture.importing.markdown import read_markdown
from lessonloop.core.capture.importing.outline import outline
from lessonloop.core.capture.importing.reading import Candidate, Reading

INDEX = "memory.md"

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*[\w-]+ ?:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# Agents leave colons and quotes unescaped here, so a YAML parser would refuse many of these files.
_KEY = re.compile(r"^([ \t]*)([\w-]+) ?:[ \t]*(.*(?:\n\1[ \t]+(?![\w-]+:)\S.*)*)", re.MULTILINE)
_INLINE_TYPE = re.compile(r"\btype\W+(\w+)")
_LINK = re.compile(r"^[^\S\n]*+(?:[-*+|]|\d+\.)?.{0,40}?\[[^\]\n]*\]\([^)\n]*\.md>?\).*$", re.MULTILINE)
_OTHER_TYPES = ("user", "project", "reference")
_DATES = ("date", "created", "created_at", "modified", "updated")


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its keys at any depth, and the text with blank lines in its place, so that line numbers hold."""
    found = _FRONT_MATTER.match(text)
    if found is None:
        return {}, text
    keys: dict[str, str] = {}
    for _, name, value in _KEY.findall(found[1]):
        words = " ".join(re.sub(r"\A[>|][-+]?(?=\s)", "", value).split())
        is_quoted = len(words) > 1 and words[0] == words[-1] and words[0] in "\"'"
        keys.setdefault(name.lower(), words[1:-1].replace('\\"', '"') if is_quoted else words)
    if inline := _INLINE_TYPE.search(keys.get("metadata", "")):
        keys.setdefault("type", inline[1])
    return keys, "\n" * found[0].count("\n") + text[found.end() :]


def read_with_front_matter(reading: Reading, keys: dict[str, str], body: str, day: date | None) -> Reading:
    day = next(filter(None, (find_date(keys.get(name, "")) for name in _DATES)), day)
    named = re.split(r"[-_]", reading.file.stem.lower())[0] if "name" in keys else ""
    kind = keys.get("type", named).partition("#")[0].strip().lower()
    title = keys.get("description") or keys.get("title") or keys.get("name", "")
    if kind in _OTHER_TYPES:
        return reading.skip(0, f"a memory of type {kind}, not feedback", title)
    is_one = kind == "feedback" or _has_the_parts_of_one(body)
    if not is_one and (not title or vocabulary.mentions_lessons(f"{title} {reading.file.stem}")):
        return read_markdown(reading, body, day)
    title = title or keys.get("trigger") or keys.get("id", "")
    parts = ([title] if title not in body else []) + [body.strip()]
    reading.lessons.append(Candidate("\n\n".join(parts).strip(), 1, day))
    return reading


def _has_the_parts_of_one(body: str) -> bool:
    """Headings such as Context and Action, each once."""
    sections = outline(body).children
    sections = sections[0].children if len(sections) == 1 and sections[0].level == 1 else sections
    titles = [vocabulary.bare(section.title) for section in sections]
    return len(titles) == len(set(titles)) > 1 and sum(map(vocabulary.is_field, titles)) * 2 > len(titles)


def read_index(reading: Reading, text: str) -> Reading:
    """The links are read as files. Of notes typed into the index, those under a heading of lessons count."""
    rest, links = _LINK.subn("", text)
    if links:
        reading.skip(0, "an index of other files")
    notes = read_markdown(Reading(reading.file), rest)
    reading.skipped += [] if links else notes.skipped
    for note in notes.lessons:
        heading = note.topic or note.text.partition("\n")[0]
        if vocabulary.mentions_lessons(heading) or "feedback" in heading.lower():
            reading.lessons.append(note)
        else:
            reading.skip(note.line, "a note in the index, not under a heading of lessons", note.text)
    return reading
