"""A finding's trigger, with real calls as its examples."""

from collections.abc import Iterable
from itertools import islice

from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.core.capture.scan.mining.fixes import Fix
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.history import History
from lessonloop.core.capture.scan.mining.paths import resolved, shown
from lessonloop.core.capture.scan.mining.predictors import Predictor
from lessonloop.core.capture.scan.mining.trials import Trials
from lessonloop.core.clients import known_tools
from lessonloop.core.store.findings import Table

_EXAMPLES = 2
_EXAMPLES_TRIED = 4
_DEAR_SECONDS = 60
_DEAR_CALLS = 4


def draft_trigger(group: Group, fix: Fix | None, history: History, trials: Trials) -> Table | None:
    """A pause costs a turn, as the failure does. It pays only with the fix in it, or if failing is dear."""
    if not (fix or _is_dear(group)):
        return None
    if group.predictor:
        conditions = _on_command(group, group.predictor, fix, history, trials)
    elif group.cause == "path" and group.subject not in history.paths[group.projects[0]]:
        conditions = _on_path(group, fix, history)
    else:
        return None
    trigger: Table = {"on": "before_tool", "mode": "pause", **conditions}
    # The hook reads commands more exactly than mining does, so it has the last word on each example.
    tried = [trial for trial in try_examples(trigger, known_tools()) if trial.ok]
    for key in ("fires", "quiet"):
        numbers = [each.example.number for each in tried if each.example.should_fire == (key == "fires")]
        trigger[key] = [trigger[key][number - 1] for number in numbers[:_EXAMPLES]]
    if not (trigger["fires"] and trigger["quiet"]):
        return None
    return trigger


def _is_dear(group: Group) -> bool:
    def is_dear(case: Case) -> bool:
        recovery = case.recovery
        return (
            case.call.step.by == "person"
            or recovery.seconds >= _DEAR_SECONDS
            or recovery.calls >= _DEAR_CALLS
        )

    return group.share(is_dear) >= 0.5


def _on_command(
    group: Group, predictor: Predictor, fix: Fix | None, history: History, trials: Trials
) -> Table:
    conditions: Table = {"tools": ["shell"], "pattern": predictor.pattern}
    if predictor.cure:
        conditions["unless_text"] = predictor.unless
    if predictor.raw:
        conditions["raw"] = True
    others = [project for project in history.shell if project not in group.projects]
    if any(each.fine for each in trials.matched(predictor, others)):
        conditions["projects"] = group.projects
    near = trials.near(predictor.head, group.projects) + trials.near(predictor.head[:1], group.projects)
    alike = _shortest(each.text for each in near[:200] if each.fine and not predictor.matches(each.text))
    any_fine = (each.text for each in islice(history.shell[group.projects[0]].values(), 50) if each.fine)
    quiet = [fix.text] if fix else []
    conditions["fires"] = _shortest(step.text for step in group.commands if predictor.matches(step.text))
    conditions["quiet"] = list(dict.fromkeys(quiet + (alike or _shortest(any_fine))))
    return conditions


def _on_path(group: Group, fix: Fix | None, history: History) -> Table:
    steps = [case.call.step for case in group.cases if case.call.step.path]
    tools = [tool for tool in group.tools if tool != "shell"]
    globs = [group.subject]
    if any(case.path != group.subject for case in group.cases):
        globs.append(f"{group.subject}/**")
    fine = [path for tool, path in islice(history.uses[group.projects[0]], 50) if tool == "read"]
    # A relative glob fits at any depth, so it would also stop a call for a real file of the same name.
    is_ambiguous = any(f"/{group.subject}/" in f"/{each}/" for each in history.paths[group.projects[0]])
    return {
        "tools": tools or ["read"],
        "path": globs,
        "fires": [] if is_ambiguous else _shortest(resolved(step.path) for step in steps),
        "quiet": ([fix.text] if fix else [])
        + _shortest(path for path in map(resolved, fine) if path in history.paths[group.projects[0]]),
    }


def _shortest(texts: Iterable[str]) -> list[str]:
    return sorted(set(map(shown, texts)) - {""}, key=lambda text: (len(text), text))[:_EXAMPLES_TRIED]
