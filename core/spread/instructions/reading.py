"""An instruction file as a list of rules: its paragraphs, list items, table rows and code blocks."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lessonloop.catalog.markdown import scan
from lessonloop.core.clients.instruction_files import front_matter

_ONLY_A_TAG = re.compile(r"\s*</?[a-zA-Z][^<>]*>\s*")
_SHELLS = ("", "sh", "bash", "zsh", "fish", "shell", "console", "powershell", "pwsh", "ps1", "cmd", "bat")
_INTRODUCES = re.compile(r":[*_ ]*$|^\*\*[^*]+\*\*$|\b(?:these|following) (?:commands|checks|steps)[^.]*\.?$")
_LONGEST_COMMAND = 1000
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class Passage:
    """One rule as it stands in its file. Lines count from 1."""

    line: int
    last_line: int
    text: str
    """Its lines, as they are written."""
    prose: str = ""
    """Its words, without a list's marker. A table row has its cells, with ` | ` between them."""
    code: str = ""
    """Its code block: one that stands alone, or that the prose introduces."""
    language: str = ""
    heading: str = ""
    lead_in: str = ""
    """The words that introduce its list or table."""
    opens_section: bool = False
    """It is, or belongs to, the first thing under its heading."""
    list_line: int = 0
    """Where its list or table begins; 0 if it is in none."""

    def code_lines(self) -> list[tuple[int, str]]:
        lines = self.code.splitlines()
        return list(enumerate(lines, self.last_line - len(lines)))

    def commands(self) -> list[tuple[int, str]]:
        """The lines of a block of shell commands, without prompts and comments."""
        if self.language not in _SHELLS:
            return []
        lines = ((at, _COMMENT.sub("", line).strip().removeprefix("$ ")) for at, line in self.code_lines())
        return [(at, line) for at, line in lines if 0 < len(line) <= _LONGEST_COMMAND]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    # Agents read the plain text, so an indented line or one next to a tag is a rule like any other.
    return parser.disable(["inline", "code", "html_block", "reference"])


def passages_in(text: str) -> list[Passage]:
    reader = _Reader(text.split("\n"))
    for before, token in pairwise([Token("", "", 0), *_parser().parse(_without_markup(text))]):
        reader.take(before, token)
    return reader.passages


def _without_markup(text: str) -> str:
    """With blank lines in the place of front matter, comments and lines that hold only a tag."""
    head = front_matter(text)
    lines, is_comment = [], False
    for line in scan("\n" * head.count("\n") + text[len(head) :]):
        is_comment = line.text.lstrip().startswith("<!--") if line.opens else is_comment and line.literal
        is_tag = not line.literal and _ONLY_A_TAG.fullmatch(line.text)
        lines.append("" if is_comment or is_tag else line.text)
    return "\n".join(lines)


def _introduces(prose: str) -> bool:
    return bool(_INTRODUCES.search(prose[-200:]))


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self.passages: list[Passage] = []
        self._lines = lines
        self._heading = ""
        self._blocks = 0
        """How many things stand under the heading so far. A lead-in and what follows it are one."""
        self._lists: list[tuple[int, str]] = []
        """Of each open list or table, its first line and its lead-in."""

    def take(self, before: Token, token: Token) -> None:
        first, end = token.map or (0, 0)
        paragraph = self.passages[-1] if before.type == "paragraph_close" and self.passages else None
        is_introduced = paragraph is not None and _introduces(paragraph.prose)
        if token.level == 0 and token.nesting >= 0 and (token.type == "paragraph_open" or not is_introduced):
            self._blocks += 1
        if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
            self._lists.append(
                (first + 1, paragraph.prose if paragraph and (is_introduced or self._lists) else "")
            )
        elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
            self._lists.pop()
        elif before.type == "heading_open":
            self._heading, self._blocks = token.content, 0
            if "`" in token.content:
                self._add(first, end, token.content)
        elif before.type == "paragraph_open":
            self._add_paragraph(first, token.content.split("\n"))
        elif token.type == "tr_open" and before.type != "thead_open":
            self._add(first, end, self._lines[first].strip().strip("|").strip())
        elif token.type == "fence":
            if paragraph and is_introduced:
                first = self.passages.pop().line - 1
            self._add(first, end, paragraph.prose if paragraph and is_introduced else "")
            language = token.info.strip().lower().partition(" ")[0]
            self.passages[-1] = replace(self.passages[-1], code=token.content, language=language)

    def _add_paragraph(self, first: int, lines: list[str]) -> None:
        """Some people write one rule a line, with no bullets."""
        start = 0
        for at, line in enumerate(lines):
            is_ended = line.rstrip("*_ ").endswith((".", "!", "?")) and not self._lists
            if at + 1 == len(lines) or is_ended or line.startswith("@") or lines[at + 1].startswith("@"):
                self._add(first + start, first + at + 1, " ".join(map(str.strip, lines[start : at + 1])))
                start = at + 1

    def _add(self, first: int, end: int, prose: str) -> None:
        list_line, lead_in = self._lists[-1] if self._lists else (0, "")
        self.passages.append(
            Passage(
                first + 1,
                end,
                "\n".join(self._lines[first:end]),
                prose,
                heading=self._heading,
                lead_in=lead_in,
                opens_section=self._blocks <= 1,
                list_line=list_line,
            )
        )
