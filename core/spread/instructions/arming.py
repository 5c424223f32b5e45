"""Turning a rule into an armed class."""

import re

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers, acts_in
from lessonloop.catalog.symptoms import as_symptom, symptom_id, with_symptoms
from lessonloop.catalog.triggers.editing import adding_trigger
from lessonloop.catalog.validation import QUESTION_LIMIT
from lessonloop.core.classes.editing import found_class
from lessonloop.core.clients import all_clients
from lessonloop.core.guard.install.status import install_status
from lessonloop.core.spread.instructions.pointers import listed
from lessonloop.core.spread.instructions.rules import Instruction
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.projects import is_too_wide, register
from lessonloop.core.store.workspace import Project, Workspace

_MARK = "# instruction: "
_LONGEST_STATEMENT = 2000
_WORDS: dict[Language, dict[str, str]] = {
    "en": {
        "never title": "Running {subjects} against a written rule",
        "instead title": "Using {subjects} in place of {wanted}",
        "before title": "{subjects} without {wanted} first",
        "advisor title": "Breaking the rule “{rule}”",
        "never question": "A rule forbids {subjects}. Is there another way?",
        "instead question": "Can you use {wanted} here, not {subjects}?",
        "before question": "Have you run {wanted}{since}?",
        "since": " since your last edit",
        "advisor question": "Does this step keep to the rule below?",
        "stop": "Finishing",
        "statement": "A written rule is far from the moment at which it matters, so agents break it.\n\n"
        "The rule, from {file}: {rule}",
        "signature": "A call that breaks the rule, as the trigger spells out.",
    },
    "ru": {
        "never title": "Запуск {subjects} вопреки правилу",
        "instead title": "{subjects} вместо {wanted}",
        "before title": "{subjects} без запуска {wanted}",
        "advisor title": "Нарушение правила «{rule}»",
        "never question": "Правило запрещает {subjects}. Есть ли другой способ?",
        "instead question": "Можно ли здесь использовать {wanted}, а не {subjects}?",
        "before question": "Ты запускал {wanted}{since}?",
        "since": " после последней правки",
        "advisor question": "Этот шаг соблюдает правило ниже?",
        "stop": "Завершение работы",
        "statement": "Правило записано далеко от момента, когда оно нужно, и его нарушают.\n\n"
        "Правило из {file}: {rule}",
        "signature": "Вызов, нарушающий правило: условия записаны в триггере.",
    },
}


def marks_of(rule: Instruction) -> list[str]:
    """What ties a class to it: its words, and its draft, which a rewording or a copy shares."""
    return [rule.id, symptom_id(as_symptom(rule.draft.trigger))[:8]] if rule.draft else [rule.id]


def armed_classes(catalog: Catalog, project: str) -> dict[str, ErrorClass]:
    """By mark, the classes made of rules that have a trigger which acts in `project`."""
    by_mark: dict[str, ErrorClass] = {}
    for each in catalog.classes if _MARK in catalog.text else ():
        marks = re.findall(rf"^{_MARK}(.*)", each.value("machine"), re.MULTILINE)
        if marks and any(acts_in(trigger, project) for trigger in acting_triggers(each)):
            by_mark |= dict.fromkeys(" ".join(marks).split(), each)
    return by_mark


def class_of(workspace: Workspace, project: Project, rule: Instruction) -> ErrorClass:
    """A project's rule acts there alone; one of the user's own files acts everywhere."""
    language = workspace.catalog().language(language_of(rule.passage.prose))
    draft, words = rule.draft, _WORDS[language]
    if draft is None:
        raise Refusal(
            f"{rule.place} has no drafted trigger. {rule.note or 'The advisor may be able to draft one.'}"
        )
    values = {"subjects": listed(draft.subjects) or words["stop"], "wanted": listed(draft.wanted)}
    values["since"] = words["since"] if "within" in draft.trigger else ""
    question = draft.question or words[f"{draft.shape} question"].format(**values)
    said = shorten(rule.in_context, _LONGEST_STATEMENT)
    new = ErrorClass.draft(
        language,
        title=shorten(words[f"{draft.shape} title"].format(**values, rule=shorten(rule.words, 80)), 140),
        statement=words["statement"].format(
            file=rule.file.name if rule.file.is_inside else rule.file.path.name, rule=said
        ),
        signature=words["signature"],
        question=question if len(question) <= QUESTION_LIMIT else words["advisor question"],
    )
    scope = {"projects": [project.name]} if rule.file.is_inside else {}
    new = with_symptoms(adding_trigger(new, draft.trigger | scope), [as_symptom(draft.trigger) | scope])
    return new.with_value("machine", f"{_MARK}{' '.join(marks_of(rule))}\n{new.value('machine')}")


def arm(workspace: Workspace, project: Project, rule: Instruction) -> Decision:
    """The project is registered if it has to be, since a trigger knows it by its name."""
    new = class_of(workspace, project, rule)
    if rule.file.is_inside:
        _register(workspace, project)

    def plan(draft: Draft) -> Plan:
        by_mark = armed_classes(draft.catalog, project.name)
        if owner := next((by_mark[mark] for mark in marks_of(rule) if mark in by_mark), None):
            raise Refusal(f"{rule.place} is already armed, as {owner.id}.")
        class_id = found_class(draft, new)
        message = f"Found {class_id}: {shorten(new.title, 60)}"
        return Plan("arm rule", f"{rule.place} is armed, as {class_id}", classes=[class_id], message=message)

    return decide(workspace, plan)


def _register(workspace: Workspace, project: Project) -> None:
    if workspace.find_project(project.name) is None:
        if is_too_wide(project.folder):
            raise Refusal(
                f"{project.folder} holds all your folders, so it cannot be a project. Run this in one."
            )
        register(workspace, project.folder, project.name, with_inbox=False)


def hook_warning(workspace: Workspace) -> str:
    """Empty if some client's hook can ask the new question."""
    obstacles = [install_status(workspace, client).obstacle for client in all_clients()]
    return f"No agent is asked yet. {obstacles[0]} See `lessonloop doctor`." if all(obstacles) else ""
