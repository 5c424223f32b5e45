"""How commands speak of rules."""

from collections.abc import Iterator
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.spread.doctrine.survey import Standing, not_yet_told, take_survey
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.workspace import Workspace


def describe_rule(standing: Standing) -> dict[str, object]:
    rule = standing.rule
    return {
        "id": rule.id,
        "topic": rule.place.topic or None,
        "project": rule.place.project or None,
        "date": rule.date and rule.date.isoformat(),
        "title": rule.title,
        "rule": rule.text,
        "keys": list(map(str, rule.keys)),
        "classes": rule.classes,
        "layer": rule.layer,
        "protected": standing.is_protected,
        "shrinks_to": standing.shrinks_to or None,
        "review": standing.review,
        "reviews": [
            {
                "by": each.who,
                "date": each.date and each.date.isoformat(),
                "layer": each.verdict or None,
                "where": each.where,
            }
            for each in standing.reviews
        ],
        "notices": [
            {"project": each.project, "state": each.state, "read": each.read_on and each.read_on.isoformat()}
            for each in standing.notices
        ],
    }


def rule_lines(standing: Standing) -> Iterator[str]:
    rule = standing.rule
    yield f"  {rule.id}  {rule.layer}  {standing.review:10}  {shorten(rule.title, 80)}"
    notes = [
        *(["unprotected"] if not standing.is_protected else []),
        *([f"{standing.shrinks_to} covers it: could shrink"] if standing.shrinks_to else []),
        *(f"{each.project}: {each.state}" for each in standing.notices),
    ]
    if notes:
        yield " " * 28 + " · ".join(notes)


def open_points(workspace: Workspace, decision: Decision, *, hints: bool = False) -> list[str]:
    """What is left open about the rule that a decision wrote. The decision stands, whatever fails here."""
    said = []
    with suppress(Refusal):
        standing = take_survey(workspace).standings.get(decision.details["rule"])
        if standing is None:
            return []
        rule = standing.rule
        said += [
            f"The notice for {each.project} waits for its folder. `lessonloop harvest` tries again."
            for each in standing.notices
            if each.state == "owed"
        ]
        if hints and not standing.is_protected:
            said.append(
                f"Unprotected: it is found only on look-up. `lessonloop doctrine move {rule.id}` raises it."
            )
        if hints and (likely := [each for each in not_yet_told(workspace, rule) if each.is_suggested][:5]):
            named = ", ".join(f"{each.name} ({each.reason})" for each in likely)
            said.append(
                f"It may concern {named}. `lessonloop doctrine tell {rule.id} PROJECT` sends a notice."
            )
    return said
