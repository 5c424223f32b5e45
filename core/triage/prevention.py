"""From a finding to the measure that stops it: which ways are open, and what each would write."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language
from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import TextFile
from lessonloop.core.classes.editing import found_class
from lessonloop.core.clients import all_clients
from lessonloop.core.clients.instruction_files import always_loaded
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import LESSON_LIMIT, Lesson
from lessonloop.core.store.scanned import scanned_projects
from lessonloop.core.store.workspace import UNREGISTERED, Workspace
from lessonloop.core.triage.choice import Correction, Sorting, Way
from lessonloop.core.triage.correcting import draft_correction
from lessonloop.core.triage.founding import class_of_finding
from lessonloop.core.triage.seen_projects import can_be_registered

_USUAL_FILE = "AGENTS.md"
_REASON: dict[Language, str] = {"en": "The reason was: “{}”", "ru": "Причина была такой: «{}»"}
_SHARE_FOR_A_RULE = 0.1
"""Every conversation pays for a line that is always loaded, so a rarer mistake is only watched."""


def ways_for(workspace: Workspace, finding: Finding) -> list[Way]:
    """Those that are open, the advised one first."""
    ways: list[Way] = []
    if _source_line(workspace, finding):
        ways.append("instruction")
    if finding.trigger:
        ways.append("trigger")
    later: list[Way] = []
    if rules_file(workspace, finding):
        later.append("rule")
    if finding.symptom:
        later.insert(len(later) if _is_frequent(workspace, finding) else 0, "watch")
    return ways + later


def advised_way(workspace: Workspace, finding: Finding) -> Way:
    for way in ways_for(workspace, finding):
        return way
    raise Refusal(f"No fix can be drafted: {_why_not(finding, 'rule')} Found a class, and word it yourself.")


def _is_frequent(workspace: Workspace, finding: Finding) -> bool:
    """A mistake for which the person had to step in is dear enough however rare."""
    total = sum(each.conversations for each in scanned_projects(workspace) if each.name in finding.projects)
    return bool(finding.cost.interventions) or finding.conversations >= _SHARE_FOR_A_RULE * total


def _folder(workspace: Workspace, name: str) -> Path | None:
    if project := workspace.find_project(name):
        return project.folder if project.name != UNREGISTERED and project.folder.is_dir() else None
    all_seen = scanned_projects(workspace)
    seen = next((each for each in all_seen if each.name == name), None)
    return Path(seen.folder) if seen and can_be_registered(seen, all_seen) else None


def _source_line(workspace: Workspace, finding: Finding) -> int | None:
    """Where the line that the scan blamed stands now; None if it has changed, or is not on this disk."""
    source, folder = finding.source, _folder(workspace, finding.project)
    if source and source.on_disk and folder:
        with suppress(Refusal):
            lines = TextFile.read(folder / source.file).text.split("\n")
            places = [number for number, line in enumerate(lines, 1) if line == source.text]
            return min(places, key=lambda number: abs(number - source.line), default=None)
    return None


def rules_file(workspace: Workspace, finding: Finding) -> str | None:
    """The project's file that the clients which work there always load. It may have to be created."""
    if (folder := _folder(workspace, finding.project)) is None:
        return None
    used = {
        name for each in scanned_projects(workspace) if each.name == finding.project for name in each.clients
    }
    clients, root = [client for client in all_clients() if client.name in used], folder.resolve()
    loaded = (file.path for client in clients for file in always_loaded(client, root))
    names = [path.name for path in loaded if path.parent == root]
    names += [name for client in clients for name in client.instruction_names]
    return next(iter(names), _USUAL_FILE)


def proposed_text(finding: Finding, way: Way) -> str:
    """The corrected line, the hint or the rule. A rule may quote a tool's output, so show it first."""
    if way == "instruction" and finding.source:
        return finding.source.corrected or finding.source.text
    if way == "trigger" and finding.trigger:
        return str(finding.trigger.get("hint", ""))
    if way != "rule":
        return ""
    if finding.rule:
        return finding.rule
    if finding.kind == "failure":
        return f"{finding.title.rstrip('.')}. {finding.workaround if finding.fix else finding.question}"
    # The title of a refusal or a correction speaks to the person, and the question to the agent.
    reasons = finding.reasons[:1] if finding.kind == "refusal" else []
    return " ".join(
        [finding.question, *(_REASON[finding.language].format(one_line(each)) for each in reasons)]
    )


def prevention(
    workspace: Workspace,
    finding: Finding,
    lesson: Lesson,
    way: Way,
    text: str,
    founded: ErrorClass | None = None,
) -> Sorting:
    """`text` takes the place of `proposed_text`. `founded` is the class, if the operator has worded one."""
    if way not in (ways := ways_for(workspace, finding)):
        others = f" Open ways: {', '.join(ways)}." if ways else ""
        raise Refusal(f"{_why_not(finding, way)}{others}")
    if len(text) > LESSON_LIMIT:
        raise Refusal(f"The text is longer than the limit of {LESSON_LIMIT:,} characters.")
    trigger, correction = None, None
    if way == "trigger" and finding.trigger:
        trigger = {key: value for key, value in finding.trigger.items() if key != "hint"}
        trigger |= {"hint": one_line(text)} if text.strip() else {}
    elif way == "instruction" and finding.source:
        correction = Correction(
            finding.source.file, text, _source_line(workspace, finding), finding.source.text
        )
    elif way == "rule":
        if not text.strip():
            raise Refusal("The rule is empty.")
        correction = Correction(rules_file(workspace, finding) or "", text)
    new_class = founded or class_of_finding(workspace, finding, lesson, trigger)
    return Sorting("class", new_class=new_class, correction=correction)


class Preview(NamedTuple):
    class_id: str
    diff: list[str]
    """Of the instruction file, if one is changed."""


def preview(workspace: Workspace, lesson: Lesson, sorting: Sorting) -> Preview:
    """Writes nothing, and needs no registered project. Refuses what the decision would refuse."""
    assert sorting.new_class is not None
    draft, correction, folder = Draft(workspace), sorting.correction, _folder(workspace, lesson.project)
    class_id = found_class(draft, sorting.new_class)
    if not (correction and folder):
        return Preview(class_id, [])
    file = str(folder / correction.file)
    draft_correction(draft, lesson.project, correction._replace(file=file), class_id)
    return Preview(class_id, [f"=== {correction.file}", *draft.diff(only=file)[1:]])


def _why_not(finding: Finding, way: Way) -> str:
    if way == "instruction" and finding.source:
        return f"{finding.source.file} does not hold the line that the scan blamed."
    return {
        "instruction": "No instruction is known to cause this mistake.",
        "trigger": "Nothing in a call predicts this mistake, so no trigger was drafted.",
        "rule": f"The folder of {finding.project} is not on this machine.",
        "watch": "No symptom was drafted for this mistake.",
    }[way]
