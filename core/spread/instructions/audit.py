"""A project's rules, read at one moment: what they cost, what is stale in them, and which can be armed."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.lifecycle import last_heir
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.files import stamp_of
from lessonloop.core.clients import all_clients
from lessonloop.core.clients.instruction_files import always_loaded, imports_in
from lessonloop.core.guard.symptoms.verdicts import observed
from lessonloop.core.spread.instructions.advice import add_advised_drafts, advice_path
from lessonloop.core.spread.instructions.arming import armed_classes, marks_of
from lessonloop.core.spread.instructions.checkout import Checkout
from lessonloop.core.spread.instructions.cited_paths import MissingPaths
from lessonloop.core.spread.instructions.cited_tasks import MissingTasks
from lessonloop.core.spread.instructions.loading import TOKEN_BUDGET, InstructionFile, Load, load_of
from lessonloop.core.spread.instructions.reading import passages_in
from lessonloop.core.spread.instructions.rules import POINTER, Instruction
from lessonloop.core.spread.instructions.shapes import draft_for
from lessonloop.core.store.scanned import findings_path
from lessonloop.core.store.workspace import Project, Workspace

_HINTS: dict[Language, str] = {"en": "{} says: {}", "ru": "В {} сказано: {}"}
_LONGEST_HINT = 300


@dataclass
class Audit:
    project: Project
    load: Load
    budget: int
    rules: list[Instruction] = field(default_factory=list)
    """In the order in which they are loaded."""
    problems: list[str] = field(default_factory=list)

    def rule_at(self, place: str) -> Instruction:
        """`place` is FILE:LINE, with any line of the rule."""
        name, _, line = place.replace("\\", "/").rpartition(":")
        if not (name and line.isdecimal() and len(line) < 10):
            raise Refusal(f"Name a rule by its file and line, such as AGENTS.md:12, not as “{place}”.")
        path = Path(os.path.realpath(self.project.folder / os.path.expanduser(name)))
        if not (in_file := [each for each in self.rules if each.file.path == path]):
            names = ", ".join(each.name for each in self.load.files) or "none"
            raise Refusal(f"No agent loads rules from {name} in {self.project.name}. Loaded: {names}.")
        for rule in in_file:
            if rule.passage.line <= int(line) <= rule.passage.last_line:
                return rule
        raise Refusal(f"Line {line} of {name} holds no rule.")


def audit_stamp(workspace: Workspace, project: Project) -> object:
    """Cheap to take, and different once the rules, their classes or the scan's counts have changed."""
    loaded = (file.path for client in all_clients() for file in always_loaded(client, project.folder))
    ours = (workspace.catalog_path, workspace.config_path, findings_path(workspace), advice_path(workspace))
    return project, [(path, stamp_of(path)) for path in (*loaded, *ours)]


def take_audit(workspace: Workspace, project: Project) -> Audit:
    """Reads no transcript: `count_breaches` does that."""
    load = load_of(project.folder)
    audit = Audit(project, load, workspace.config().get(TOKEN_BUDGET), problems=list(load.problems))
    checkout = Checkout(project.folder.resolve())
    tasks = MissingTasks(checkout)
    for file in load.files:
        audit.rules += _rules_in(file, checkout, tasks)
    add_advised_drafts(workspace, audit.rules)
    for rule in audit.rules:
        if rule.draft:
            _complete_draft(rule, checkout)
    try:
        _link_classes(workspace, audit)
    except Refusal as refusal:
        audit.problems.append(str(refusal))
    return audit


def _rules_in(file: InstructionFile, checkout: Checkout, tasks: MissingTasks) -> list[Instruction]:
    passages = [each for each in passages_in(file.text) if file.clients_at(each.line)]
    missing, rules = MissingPaths(checkout, file).in_passages(passages), []
    for passage in passages:
        rule = Instruction(file, passage, missing.get(passage.line, []))
        # The user's own rules are for all projects, so this one need not have their tasks.
        rule.problems += tasks.in_passage(passage) if file.is_inside else []
        rule.draft = None if rule.is_pointer else draft_for(passage)
        is_only_an_import = file.follows_imports and " " not in passage.prose and imports_in(passage.prose)
        if rule.problems or not is_only_an_import:
            rules.append(rule)
    return rules


def _complete_draft(rule: Instruction, checkout: Checkout) -> None:
    assert rule.draft
    passage, commands = rule.passage, [*rule.draft.subjects, *rule.draft.wanted]
    hint = _HINTS[language_of(passage.prose)].format(rule.file.path.name, rule.in_context)
    rule.draft.trigger["hint"] = shorten(hint, _LONGEST_HINT)
    # The rule is whole once its last command is written. Its other lines may be reworded later.
    lines = list(enumerate(passage.text.split("\n"), passage.line))
    numbers = [number for number, text in lines if any(each in text for each in commands)] or [passage.line]
    origins = [checkout.origin(rule.file.path, number) for number in numbers]
    rule.written = max((origin.at for origin in origins if origin), default=None)


def _link_classes(workspace: Workspace, audit: Audit) -> None:
    catalog = workspace.catalog()
    by_mark = armed_classes(catalog, audit.project.name)
    for rule in audit.rules:
        if pointer := POINTER.search(rule.passage.prose):
            owner = catalog.find(pointer[1])
            owner = last_heir(catalog, owner) if owner else None
            if owner is None or owner.status == "RETIRED":
                rule.problems.append(f"It points to {pointer[1]}, which is retired or not in your catalog.")
                continue
        else:
            owner = next((by_mark[mark] for mark in marks_of(rule) if mark in by_mark), None)
        if owner:
            rule.class_id, rule.verdict = owner.id, observed(workspace, owner).verdict
