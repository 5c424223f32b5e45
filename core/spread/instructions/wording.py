"""An audit in words and as JSON, for every front end."""

from lessonloop.catalog.wording import counted
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients import client_named
from lessonloop.core.guard.symptoms.rates import Rate
from lessonloop.core.spread.instructions.audit import Audit
from lessonloop.core.spread.instructions.rules import Instruction

NO_HISTORY = "No past conversation of this project was found to try it on."
IS_WIDER = "The rule has a condition that the trigger cannot check, so not every match is a breach."
VERDICTS = {
    "held": "held",
    "recurred": "broken again since",
    "too_early": "too early to tell whether it holds",
    "unobserved": "`lessonloop scan` will tell whether it holds",
}


def titles_of(clients: list[str]) -> str:
    return ", ".join(client_named(name).title for name in clients)


def budget_sentence(audit: Audit) -> str:
    client = audit.load.heaviest
    tokens = audit.load.tokens(client)
    verdict = "over the budget" if tokens > audit.budget else "within the budget"
    loads = f"{titles_of([client])} loads about {tokens:,} tokens in every conversation"
    return f"{loads}: {verdict} of {audit.budget:,}."


def breach_lines(rule: Instruction) -> list[tuple[str, str]]:
    """Each with its label."""
    breaches = rule.breaches
    if breaches is None:
        return []
    if breaches.split is None or rule.written is None:
        return [
            ("In all", f"{_broken(breaches.total, breaches.chances[:1])}. git cannot say when it was written")
        ]
    day = rule.written.astimezone().date()
    before, after = breaches.split
    return [
        (f"Before {day}", _broken(before, breaches.chances[1:2])),
        ("Since then", _broken(after, breaches.chances[2:3])),
    ]


def _broken(rate: Rate, chances: tuple[int, ...]) -> str:
    if not rate.conversations:
        return "no conversations"
    where = f"{rate.affected:,} of {counted(rate.conversations, 'conversation')}"
    if not rate.affected:
        return f"not broken in {counted(rate.conversations, 'conversation')}"
    times = (
        f"{rate.occurrences:,} of {counted(chances[0], 'time')}"
        if chances
        else counted(rate.occurrences, "time")
    )
    return f"broken {times}, in {where}"


def as_json(rule: Instruction) -> dict[str, object]:
    breaches = rule.breaches
    split = breaches.split if breaches else None
    return {
        "file": rule.file.name,
        "line": rule.passage.line,
        "text": mask(rule.passage.text),
        "tokens": rule.tokens,
        "problem": " ".join(rule.problems) or None,
        "trigger": rule.draft.trigger if rule.draft else None,
        "breaches": {"before": split[0].to_json(), "after": split[1].to_json()} if split else None,
        "last_line": rule.passage.last_line,
        "clients": rule.clients,
        "shape": rule.draft.shape if rule.draft else None,
        "written": rule.written.astimezone().date().isoformat() if rule.written else None,
        "broken": breaches.total.to_json() | {"times": breaches.total.occurrences} if breaches else None,
        "note": rule.note or None,
        "class": rule.class_id or None,
        "verdict": rule.verdict if rule.class_id else None,
        "can_shrink": rule.can_shrink,
    }
