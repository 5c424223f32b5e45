"""Which drafts must stop a call: a question that comes with the result is too late for harm."""

import re

from lessonloop.catalog.drafting.witness import witnesses
from lessonloop.catalog.triggers.schema import Trigger, as_list

_HARM = re.compile(
    r"(?i)(?<![a-z])(?:force|hard|prune|purge|overwrite|delete|remove|rm|rmdir|rd|del|unlink|drop\w*|truncate"
    r"|destroy|wipe|reset|clean|recurse|mkfs|\w*kill\w*|stop-process|/im"
    r"|push|publish|release|merge|deploy|send|post)(?![a-z])"
)
_ONLY_READS = re.compile(r"(?i)(?:e?grep|rg|cat|ls|head|tail|awk|findstr|select-string|-match|-like)\b")

WRITES_A_FILE = r"(?<![\d&>])>+(?![>&]| ?/dev/null| ?\$null) ?\S|\b(?:tee|Set-Content|Out-File)\b"


def _cases(trigger: Trigger) -> list[str]:
    """What it acts on, roughly: the alternatives of its regexes, or the names of tools of no kind."""
    tools = as_list(trigger.get("tools")) or ["shell"]
    sources = as_list(trigger.get("pattern")) + as_list(trigger.get("command")) if "shell" in tools else tools
    return [re.sub(r"\\[a-zA-Z][*+?]?", " ", each) for source in sources for each in source.split("|")]


def harmful_words(trigger: Trigger) -> list[str]:
    """For a trigger that acts before a call: in each of its cases, a word for what cannot be taken back."""
    found = map(_HARM.search, _cases(trigger)) if trigger["on"] == "before_tool" else ()
    return [each[0] for each in found if each]


def pausing_harm(trigger: Trigger) -> Trigger:
    """With the mode `pause`, if at least half of its cases do harm."""
    harmful = len(harmful_words(trigger))
    return trigger | {"mode": "pause"} if harmful and harmful * 2 >= len(_cases(trigger)) else trigger


def only_reads(regex: str) -> bool:
    return all(_ONLY_READS.match(text.strip()) for text in witnesses(regex) or [""])
