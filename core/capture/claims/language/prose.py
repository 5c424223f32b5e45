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
_LESSONS = re.compile(r"(?i)\W*(?:lessons?|уроки)(?: learned)?\W*(?::|$)")
_ALL_PASSED = re.compile(r"(?i)^\W*(?:validation|verification|checks) passed\W*$")
_QUOTED = re.compile(r"`[^`]+`|\"[^\"]+\"|«[^»]+»|“[^”]+”|„[^“]+“|(?<!\w)'[^']+'(?!\w)")
_COMMAND = re.compile(r"[\w./=-]+(?: \S+){1,14}")
_SPEECH = re.compile(r"(?i)\b(?:pass(?:e[sd])?|green|committed|pushed|can|I)\b|[а-я]")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+")


def sentences_of(answer: str) -> tuple[list[str], list[str]]:
    """Those that state facts; and all, since a failure may be admitted in a plan or a quotation too."""
    stated: list[str] = []
    everything: list[str] = []
    for line, is_stated in _lines(answer[:LONGEST_ANSWER].replace("\r\n", "\n").replace("’", "'")):
        sentences = [each for each in _SENTENCE_END.split(_plain(line)) if 0 < len(each) <= _LONGEST_SENTENCE]
        everything += sentences
        if is_stated:
            stated += sentences
    return stated, everything


def _lines(answer: str) -> Iterator[tuple[str, bool]]:
    """Lessons are left out: they tell of other failures than the answer's."""
    heading = lead_in = ""
    is_listing = is_fenced = False
    for line in scan(answer):
        text, item, title = line.text, _ITEM.match(line.text), HEADING.match(line.text)
        is_fenced |= not line.literal and bool(FENCE.match(text))  # A fence that is never closed.
        if line.literal or is_fenced or text.lstrip().startswith(">") or (text[:4] == "    " and not item):
            lead_in = lead_in if is_listing else ""
            yield text, False
        elif title:
            heading, lead_in = text, ""
            yield title[2] or "", True
        elif text.strip():
            if is_listing and not item and not text.lstrip().startswith("|"):
                lead_in = ""
            box = (item[1] or "").strip() if item else ""
            is_planned = (
                _NOT_FACTS.search(lead_in) or (_NOT_FACTS.search(heading) and not box) or box == "[ ]"
            )
            text = text[item.end() :] if item else text
            if not any(map(_LESSONS.match, (heading, lead_in, text))):
                is_passed = item and _ALL_PASSED.search(lead_in)
                yield f"{lead_in.strip('-*: ')}: {text}" if is_passed else text, not is_planned
            is_listing = True
            if not (item and lead_in) and (text.rstrip().endswith((":", "**")) or _LESSONS.match(text)):
                lead_in, is_listing = text.rpartition(". ")[2], False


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
