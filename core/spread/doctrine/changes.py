"""Changing a rule that is already written: its layer, its length, the projects told. Each can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.secrets import mask
from lessonloop.core.guard.verify.records import verifications
from lessonloop.core.spread.doctrine.layers import (
    covering,
    placed,
    require_room,
    require_trigger,
    with_projects,
)
from lessonloop.core.spread.doctrine.notices import spread
from lessonloop.core.spread.doctrine.rules import SHRUNK, Layer, Rule, rules_in
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.rule_sections import as_rule_text
from lessonloop.core.store.steps import ChangeRule
from lessonloop.core.store.workspace import Workspace

Change = Callable[[Draft, Rule], tuple[Rule, str]]
"""Gives the rule as it is to be, and a few words on what changes."""


def change_rule(workspace: Workspace, shown: Rule, verb: str, change: Change) -> Decision:
    """Changes the rule as its file has it now, which may differ from `shown`."""

    def plan(draft: Draft) -> Plan:
        place = shown.place
        rules = rules_in(place, draft.text(place.project, place.file))
        old = next((each for each in rules if each.id == shown.id), None)
        if old is None:
            raise Refusal(f"{place.name} no longer has the rule “{shorten(shown.title, 60)}”.")
        new, outcome = change(draft, old)
        draft.add(
            ChangeRule(
                project=place.project, file=place.file, before=old.source, after=new.source, index=old.index
            )
        )
        written = rules_in(place, draft.text(place.project, place.file))
        if len(written) != len(rules) or written[old.index].source != new.source:
            raise Refusal(f"The rule would not read back whole. Tidy its Markdown in {place.file}.")
        if new.layer == "L1" != old.layer:
            require_room(draft, place)
        title = shorten(mask(old.title), 50)
        return Plan(
            f"{verb} rule",
            f"{verb} {place.name} “{title}”: {outcome}",
            message=f"{verb.title()} a rule on {place.name}: {outcome}\n\n{title}",
            details={"rule": written[old.index].id, "spreads": True},
        )

    decision = decide(workspace, plan)
    spread(workspace)
    return decision


def move(workspace: Workspace, shown: Rule, layer: Layer, classes: Sequence[str] = ()) -> Decision:
    def change(draft: Draft, rule: Rule) -> tuple[Rule, str]:
        new = placed(rule, layer, classes=[draft.catalog.get(each).id for each in classes])
        if (new.layer, new.classes) == (rule.layer, rule.classes):
            raise Refusal(f"That rule is already at {layer}.")
        if layer == "L0":
            require_trigger(draft.catalog, new.classes, rule.place.project)
        elif rule.is_shrunk:
            raise Refusal(
                "That rule only points at its class. Undo the shrinking, or write its wording back."
            )
        return new, f"{rule.layer} → {layer}" + (", unprotected" if layer == "L2" else "")

    return change_rule(workspace, shown, "move", change)


def can_shrink(rule: Rule) -> bool:
    """A local lesson may be in no git history, so it keeps its words and only gives up its line of L1."""
    return rule.layer == "L1" if rule.place.project else not rule.is_shrunk


def shrink(workspace: Workspace, shown: Rule) -> Decision:
    def change(draft: Draft, rule: Rule) -> tuple[Rule, str]:
        if not can_shrink(rule):
            raise Refusal("There is nothing to shrink in that rule.")
        cover = covering(draft.catalog, verifications(workspace), rule)
        if cover is None:
            advice = "Verify its class's trigger." if rule.classes else "Move it to L0 with a class first."
            raise Refusal(f"No verified trigger covers that rule wherever it is needed. {advice}")
        start, end = rule.wording
        gap = "\n\n" if start == len(rule.first_line) else ""
        pointer = gap + as_rule_text(f"{SHRUNK}{cover.id}: {cover.question or cover.title}")
        source = rule.source if rule.place.project else rule.source[:start] + pointer + rule.source[end:]
        return placed(replace(rule, source=source), "L0", rule.language), f"points at {cover.id}"

    return change_rule(workspace, shown, "shrink", change)


def require_doctrine(rule: Rule) -> None:
    if rule.place.project:
        raise Refusal("A local lesson stays in its project. Only doctrine is sent to others.")


def tell(workspace: Workspace, shown: Rule, projects: Sequence[str]) -> Decision:
    def change(draft: Draft, rule: Rule) -> tuple[Rule, str]:
        require_doctrine(rule)
        new = with_projects(workspace, rule, projects)
        return new, f"tell {', '.join(new.projects[len(rule.projects) :])}"

    return change_rule(workspace, shown, "spread", change)
