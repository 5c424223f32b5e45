"""Shrinking or correcting a rule in the user's own file. The file is never committed."""

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line
from lessonloop.core.spread.instructions.loading import tokens_in
from lessonloop.core.spread.instructions.pointers import marker_of
from lessonloop.core.spread.instructions.rules import Instruction
from lessonloop.core.spread.rules_block import require_users_line
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.steps import ChangeLines
from lessonloop.core.store.workspace import Project, Workspace

WHO_LOSES_THE_RULE = "An agent without the hook and this class, such as a teammate's, sees only the pointer."


def draft_rewriting(draft: Draft, project: Project, rule: Instruction, new: str) -> None:
    """Puts `new` in the place of the rule's lines. A blank one removes them."""
    is_registered = rule.file.is_inside and draft.workspace.find_project(project.name)
    owner, file = (project.name, rule.file.name) if is_registered else ("", str(rule.file.path))
    text, first, last = draft.text(owner, file), rule.passage.line, rule.passage.last_line
    lines = text.split("\n")
    if "\n".join(lines[first - 1 : last]) != rule.passage.text:
        raise Refusal(f"{rule.file.name} has changed meanwhile. Look at the rule again.")
    require_users_line(text, first)
    new_lines = new.rstrip("\n").split("\n") if new.strip() else []
    draft.add(ChangeLines.of(text, first, last, new_lines, project=owner, file=file))


def rewrite(workspace: Workspace, project: Project, rule: Instruction, new: str) -> Decision:
    def plan(draft: Draft) -> Plan:
        draft_rewriting(draft, project, rule, new)
        return Plan("edit rule", f"{'correct' if new.strip() else 'remove'} {rule.place}")

    return decide(workspace, plan)


def require_shrinkable(rule: Instruction) -> None:
    if obstacle := rule.obstacle_to_shrinking:
        raise Refusal(obstacle)


def draft_shrinking(draft: Draft, project: Project, rule: Instruction, pointer: str = "") -> int:
    """Gives the tokens that it saves. `pointer` has the user's own words for it."""
    require_shrinkable(rule)
    if pointer.strip():
        new = f"{marker_of(rule.passage)}{one_line(pointer)} (lessonloop {rule.class_id})"
    elif not (new := rule.usual_pointer):
        raise Refusal(
            "Only you can tell how much of this rule the advisor's trigger checks. Word the pointer."
        )
    draft_rewriting(draft, project, rule, new)
    return rule.tokens - tokens_in(new)


def shrink(workspace: Workspace, project: Project, rule: Instruction, pointer: str = "") -> Decision:
    def plan(draft: Draft) -> Plan:
        saved = draft_shrinking(draft, project, rule, pointer)
        fewer = f": {saved:,} tokens fewer" if saved > 1 else ""
        return Plan("shrink rule", f"shrink {rule.place} to a pointer to {rule.class_id}{fewer}")

    return decide(workspace, plan)
