"""What a quoted piece of a signature is: a regex, a path, a command, an input's value or plain words."""

import re
from dataclasses import dataclass
from typing import Literal

from lessonloop.catalog.triggers.schema import trigger_problems
from lessonloop.catalog.triggers.text import escaped

Kind = Literal["regex", "literal", "words", "path", "input", "broken"]

PROGRAMS = "git|gh|docker|kubectl|helm|terraform|npm|npx|pnpm|yarn|pip|uv|cargo|systemctl|alembic|aws|gcloud"
LONE_PROGRAMS = (
    "rm|cp|mv|dd|sed|awk|tee|sudo|chmod|chown|curl|wget|ssh|scp|rsync|pkill|killall|taskkill|nohup|pytest"
    "|psql|mysql|xargs|robocopy|(?:Remove|Copy|Move)-Item|(?:Start|Stop)-Process"
)
_COMMAND = re.compile(
    rf"(?:(?<![\w-])|(?<=\\b))(?:{PROGRAMS}|{LONE_PROGRAMS}|python3?|node|make|kill|find|grep)(?![\w.])"
    r"|(?<!\w)--\w"
)
_REGEX = re.compile(r"\(\?|\\[sSdDwWb.(\[$]|[^\s|]\|[^\s|]|\.[*+]|\[[^\]]+\][*+?{]|\[\^|\[\w-\w|^\^|\S\$$")
_PATH_CHARACTERS = re.compile(r"[\w~.<>*?{},/\\:%-]+")
_LOOKS_LIKE_PATH = re.compile(
    r"[/\\]$|^\.\w+$|\.(?:[A-Za-z]\w{0,4}|\{[\w,]+\}|\*)$|\*/|/\*|^[~.]?/\w+/|file$"
)
_WINDOWS_FOLDER = re.compile(r"\\$|\w\\[ac-zA-Z][A-Za-z]{2}")
_INPUT = re.compile(
    r"(?:tool_input\.)?([a-z]+(?:_[a-z]+)+|timeout|model)\s*(?::|==?)\s*[\"']?([\w.-]+)[\"']?"
)
_FLAGS = re.compile(r"\(\?([a-z]+)\)")
_SLASHED = re.compile(r"/(.*[\\|].*)/(i?)")
_GAP = re.compile(r"<\w[\w -]*>|\.\.\.|…")


@dataclass(frozen=True)
class Atom:
    start: int
    end: int
    text: str
    kind: Kind

    @property
    def is_command(self) -> bool:
        return self.kind != "path" and _COMMAND.search(self.text) is not None

    @property
    def regex(self) -> str:
        if self.kind == "regex":
            slashed = _SLASHED.fullmatch(self.text)
            return ("(?i)" if slashed[2] else "") + slashed[1] if slashed else self.text
        if self.kind == "path":
            parts = map(escaped, (self.glob or self.text).removeprefix("~/").removeprefix("**/").split("/"))
            source = re.sub(r"(?:\\\*)+", r"\\S*", r"[/\\]".join(parts)).removeprefix(r"\S*")
            return re.sub(r"\\\{([\w,]+)\\\}", lambda names: f"(?:{names[1].replace(',', '|')})", source)
        return ("(?i)" if self.kind == "words" or self.text.isupper() else "") + _literal(
            self.text, self.kind
        )

    @property
    def glob(self) -> str:
        """Empty for a regex that says more than a glob can."""
        if self.kind == "regex":
            return _glob_of_regex(self.regex)
        glob = re.sub(r"^(?:<home>|%USERPROFILE%)/", "", self.text.replace("\\", "/"), flags=re.IGNORECASE)
        glob = re.sub(r"<[^<>]*>", "*", glob)
        return f"*{glob}" if re.fullmatch(r"\.\w{1,4}", glob) else glob

    @property
    def input(self) -> dict[str, object]:
        found = _INPUT.fullmatch(self.text)
        assert found is not None
        name, value = found.groups()
        switches = {"true": True, "false": False}
        return {name: int(value) if re.fullmatch("[0-9]{1,9}", value) else switches.get(value.lower(), value)}


def kind_of(code: str) -> Kind:
    if _INPUT.fullmatch(code):
        return "input"
    could_be_path = _PATH_CHARACTERS.fullmatch(code)
    if could_be_path and (
        _WINDOWS_FOLDER.search(code) or (_LOOKS_LIKE_PATH.search(code) and "\\." not in code)
    ):
        return "path"
    if _REGEX.search(code):
        return "broken" if trigger_problems({"on": "stop", "pattern": code}) else "regex"
    return "literal"


def _literal(text: str, kind: Kind) -> str:
    pieces = _GAP.sub("…", text).strip("… ").split() or [text]
    source = ""
    for piece in pieces:
        # Other arguments may stand before a command's flag.
        gap = r"\b[^;&|\n]*\s" if piece.startswith("-") and source[-1:].isalnum() else r"\s+"
        source += (gap if source else "") + escaped(piece).replace("…", ".*")
    start = r"\b" if pieces[0][0].isalnum() else (r"(?<![\w-])" if pieces[0].startswith("-") else "")
    # A Russian word may go on with an ending.
    is_whole = pieces[-1][-1].isalnum() and (kind != "words" or text.isascii())
    end = r"(?![\w-])" if pieces[-1].startswith("--") else r"\b"
    return start + source + (r"\s" if text.endswith(" ") else (end if is_whole else ""))


def _glob_of_regex(source: str) -> str:
    body = _FLAGS.sub("", source).removeprefix("^").removesuffix("$")
    body = re.sub(r"\((?:\?:)?([\w|-]+)\)", lambda names: "{" + names[1].replace("|", ",") + "}", body)
    body = re.sub(r"\.[*+]|\\[Sw][*+]", "*", body).replace("\\/", "/")
    if not re.fullmatch(r"(?:[\w/*{},-]|\\\.)+", body):
        return ""
    glob = body.replace("\\.", ".")
    return (
        ("*" if glob.startswith(".") else "")
        + glob
        + ("*" if not source.endswith("$") and glob[-1] not in "/*" else "")
    )


def any_of(regexes: list[str]) -> str:
    """One regex that matches where any of them does. A flag at the start of one stays with that one."""
    distinct = list(dict.fromkeys(regexes))
    flags = [found[0] if (found := _FLAGS.match(source)) else "" for source in distinct]
    bodies = [source.removeprefix(flag) for source, flag in zip(distinct, flags, strict=True)]
    if len(set(flags)) == 1:
        return flags[0] + "|".join(bodies)
    return "|".join(
        f"{flag[:-1]}:{body})" if flag else body for body, flag in zip(bodies, flags, strict=True)
    )
