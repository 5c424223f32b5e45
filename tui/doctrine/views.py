"""How the Doctrine page draws a topic, a rule and their history."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from lessonloop.catalog.wording import counted
from lessonloop.core.spread.doctrine.history import MOST_COMMITS, Commit
from lessonloop.core.spread.doctrine.layers import L1_THRESHOLD, MEANINGS
from lessonloop.core.spread.doctrine.rules import LAYERS, Shelf
from lessonloop.core.spread.doctrine.survey import NOTICE_STATES, Standing, Survey
from lessonloop.tui.doctrine.fields import budget_line
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.diff import diff_blocks
from lessonloop.tui.widgets.ink import BLANK, Block, Spread, field, ink, markdown, prose
from lessonloop.tui.widgets.lessons import KeyOf, gist

MOST_SHOWN = 20_000
_REVIEWS = {"reviewed": "good", "unreviewed": "warn", "nowhere": "bad", "shrunk": "muted"}
STATES = {*_REVIEWS, *map(str.lower, LAYERS)}
_LAYER_NAMES = {"L0": "L0 trigger", "L1": "L1 always", "L2": "L2 look-up"}
_NOTICES = {"read": "good", "unread": "warn", "owed": "bad", "cleared": "muted", "elsewhere": "muted"}


def _layer_tone(standing: Standing) -> str:
    if standing.is_protected:
        return "good"
    return "bad" if standing.rule.layer == "L0" else "warn"


def shelf_row(shelf: Shelf) -> list[Block]:
    place = shelf.place
    name = ink((place.name, project_tone(place.project) if place.project else "name"))
    count = counted(len(shelf.rules), "lesson" if place.project else "rule")
    return [ink(name, ("  cannot be read", "bad") if shelf.problem else (f"  {count}", "muted"))]


def rule_row(standing: Standing) -> list[Block]:
    rule, here = standing.rule, [each for each in standing.notices if each.state != "elsewhere"]
    read = sum(each.state == "read" for each in here)
    told = (f"read {read}/{len(here)}  ", "good" if read == len(here) else "warn") if here else ""
    words = gist(rule.text) if rule.place.project else prose(rule.title)
    right = ink(
        ("shrink? " if standing.shrinks_to else "", "code"),
        told,
        (f"{standing.review:10}", _REVIEWS[standing.review]),
    )
    layer = (f"{_LAYER_NAMES[rule.layer]:11}", _layer_tone(standing))
    return [Spread(ink(" ", layer, words), right)]


def rule_blocks(standing: Standing, key: KeyOf) -> Iterator[Block]:
    rule = standing.rule
    yield markdown(rule.text[:MOST_SHOWN])
    yield BLANK
    meaning = MEANINGS[rule.layer]["en"]
    if rule.layer == "L0":
        meaning = (
            f"through the trigger of {', '.join(standing.guards)}"
            if standing.guards
            else "no trigger acts: unprotected"
        )
    yield field("Surfaces", ink((f"{rule.layer} {meaning}", _layer_tone(standing))))
    if standing.shrinks_to:
        covered = (f"The verified trigger of {standing.shrinks_to} covers it. ", "code")
        yield field("", ink(covered, key("rules.shrink"), " shrinks it to a pointer."))
    yield field("Review", ink("\n").join(_reviews(standing, key)))
    if not rule.place.project:
        yield field(
            "Projects",
            ink("\n").join(_notices(standing)) or ink(("none told  ", "muted"), key("rules.tell"), " tells"),
        )
    for label, name in (("Observed", "observation"), ("Source", "source"), ("Class", "class")):
        if value := rule.value(name):
            yield field(label, markdown(value[:MOST_SHOWN]))


def _reviews(standing: Standing, key: KeyOf) -> Iterator[Text]:
    for each in standing.reviews:
        verdict = (each.verdict, "good" if each.verdict == standing.rule.layer else "warn")
        signed = (f"  {each.who}{f', {each.date}' if each.date else ''}", "muted")
        yield ink(verdict, " " if each.verdict and each.where else "", prose(each.where), signed)
    if standing.review == "shrunk":
        yield ink(("none needed: its class's trigger speaks for it", "muted"))
    elif not standing.reviews:
        state = "unreviewed in this wording  " if standing.rule.values("review") else "unreviewed  "
        yield ink(
            (state, "warn"),
            key("rules.review"),
            " by another person, ",
            key("rules.ask_advisor"),
            " by the advisor",
        )


def _notices(standing: Standing) -> Iterator[Text]:
    for each in standing.notices:
        state = f"read {each.read_on}" if each.read_on else NOTICE_STATES[each.state]
        yield ink((each.project, project_tone(each.project)), (f" {state}", _NOTICES[each.state]))


def shelf_blocks(shelf: Shelf, survey: Survey) -> Iterator[Block]:
    standings = [survey.standings[rule.id] for rule in shelf.rules]
    yield field("File", f"{shelf.place.project}/{shelf.place.file}".lstrip("/"))
    if shelf.problem:
        yield ink((shelf.problem, "bad"))
        return
    layers, reviews = (
        Counter(each.rule.layer for each in standings),
        Counter(each.review for each in standings),
    )
    if standings:
        yield field(
            "Layers", " · ".join(f"{layers[each]} at {_LAYER_NAMES[each]}" for each in LAYERS if layers[each])
        )
        yield field("Reviews", " · ".join(f"{count} {state}" for state, count in reviews.items()))
    if budget := survey.budgets.get(shelf.place.project):
        whose = f" in {shelf.place.project}" if shelf.place.project else " for all topics"
        yield field("L1 budget", ink(budget_line(budget), whose, (f"\n{L1_THRESHOLD}", "muted")))
    if not standings:
        yield from (BLANK, markdown(shelf.text[:MOST_SHOWN]))


def history_blocks(commits: Sequence[Commit]) -> Iterator[Block]:
    for each in commits:
        subject = (each.subject, "strong" if each.changes else "")
        yield Spread(
            ink((each.id[:7], "code"), (f" {each.date} ", "muted"), subject), ink((each.author, "muted"))
        )
        if each.changes:
            yield from (*diff_blocks(line for line in each.changes if line[1:].strip()), BLANK)
    if not commits:
        yield ink(("git has no commit of this file.", "muted"))
    if len(commits) == MOST_COMMITS:
        yield ink((f"These are the newest {MOST_COMMITS}; `git log` has the rest.", "muted"))
