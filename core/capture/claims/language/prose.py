"""The sentences that an answer says in its own voice: no code, quotations, plans or lessons."""

import re
from collections.abc import Iterator

from lessonloop.catalog.markdown import FENCE, HEADING, scan

LONGEST_ANSWER = 40_000
_LONGEST_SENTENCE = 1_000
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+(\[[ xX]\]\s+)?")
_NOT_FACTS = re.compile(
    r"\b(?:lessons?|plan|next|to-?do|remaining|left to|criteria|definition of done|goals?|requirements?"
    r"|checklist|expected|steps|how to|to (?:verify|check|test|confirm|do)|make sure|ensure|should|must|will"
    r"|would|if|once|when|before|baseline|examples?|template|suggest\w*|propos\w+|draft|message|description"
    r"|sa(?:ys|id)|report(?:s|ed)|claim\w*|reads|phrases?|уроки|план\w*|дал(?:ее|ьше)|осталось|критери\w+"
    r"|цел[ьи]|требовани\w+|чек-?лист|ожида\w+|шаги|убеди\w+|нужно|надо|долж\w+|если|когда|перед|до|пример\w*"
    r"|шаблон|черновик|сообщ\w+|пишет|фраз\w+)\b|'ll\b",
    re.IGNORECASE,
)
_NEW_FILES = re.compile(
    r"\W*(?:files (?:created|written)|(?:I )?created(?: (?:these|the following))?(?: files)?"
    r"|созда(?:нные|ны|л) файлы)\W*",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"`[^`]+`|\"[^\"]+\"|«[^»]+»|“[^”]+”|„[^“]+“|(?<!\w)'[^']+'(?!\w)")
_COMMAND = re.compile(r"[\w./-]+(?: [\w./:=@*-]+){1,8}")
_SPEECH = re.compile(r"(?i)\b(?:pass(?:e[sd])?|green|committed|pushed|can|I)\b|[а-я]")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+")


def sentences_of(answer: str, everything: bool = False) -> list[str]:
    """With `everything`, also those of plans and the like, where a failure may be owned up to."""
    lines = _own_lines(answer[:LONGEST_ANSWER].replace("\r\n", "\n").replace("’", "'"), everything)
    return [
        sentence
        for line in lines
        for sentence in _SENTENCE_END.split(_plain(line))
        if 0 < len(sentence) <= _LONGEST_SENTENCE
    ]


def _own_lines(answer: str, everything: bool) -> Iterator[str]:
    under_heading = under_lead_in = is_listing = lists_files = False
    for line in scan(answer):
        text, item = line.text, _ITEM.match(line.text)
        if not line.literal and FENCE.match(text):
            return  # Never closed.
        if text.strip() and not item:
            lists_files = bool(_NEW_FILES.fullmatch(text))
        if everything:
            yield text[item.end() if item else 0 :].lstrip("# ")
        elif line.literal or text.lstrip().startswith(">") or (text.startswith(("    ", "\t")) and not item):
            under_lead_in = under_lead_in and is_listing
        elif heading := HEADING.match(text):
            under_heading, under_lead_in = bool(_NOT_FACTS.search(text)), False
            yield heading[2] or ""
        elif text.strip():
            is_prose = not item and not text.lstrip().startswith("|")
            under_lead_in = under_lead_in and not (is_prose and is_listing)
            box = item and (item[1] or "").strip()
            if box != "[ ]" and not (under_lead_in or (under_heading and not box)):
                yield (("Created " if lists_files else "") + text[item.end() :]) if item else text
            is_listing = True
            if not under_lead_in and text.rstrip(" \t").endswith((":", "**")):
                under_lead_in, is_listing = bool(_NOT_FACTS.search(text.rpartition(". ")[2])), False


def _plain(line: str) -> str:
    line = _QUOTED.sub(_unquoted, _LINK.sub(r"\1", re.sub("~~.*?~~", "", line)))
    if line.lstrip().startswith("|"):
        line = ": ".join(cell.strip() for cell in line.strip().strip("|").split("|"))
    return " ".join(re.sub(r"\*+|(?<!\S)_(?=\w+ )|\ufe0f", "", line).split())


def _unquoted(quoted: re.Match[str]) -> str:
    """A name or a command stays, in backticks. Anything else is somebody's words."""
    inner = quoted[0][1:-1]
    is_code = quoted[0][0] == "`"
    is_name = " " not in inner and (is_code or "." in inner[:-1])
    is_command = is_code and _COMMAND.fullmatch(inner) and not _SPEECH.search(inner)
    return f"`{inner}`" if is_name or is_command else "“…”"
