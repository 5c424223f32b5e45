"""Lessons written down as rules: a dated section of a topic, or a bullet of a project's own lessons."""

from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import as_title
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.doctrine.layers import placed, require_room, require_trigger, with_projects
from lessonloop.core.spread.doctrine.rules import Layer, Place, Rule, rules_in
from lessonloop.core.store.decision_log import Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.inbox.lesson import LESSON_LIMIT, Lesson, proposed_rule
from lessonloop.core.store.rule_sections import LABELS, as_rule_text
from lessonloop.core.triage.incidents import day_of

_LOCAL_TITLES: dict[Language, str] = {"en": "# Lessons", "ru": "# Уроки"}
_UNDATED: dict[Language, str] = {"en": "undated", "ru": "без даты"}


def write_doctrine(
    draft: Draft, plan: Plan, topic: str, wording: str, layer: Layer | None, to: Sequence[str]
) -> None:
    if len(wording) > LESSON_LIMIT:
        raise Refusal(f"The rule is longer than the limit of {LESSON_LIMIT:,} characters.")
    place = Place(topic)
    wording = mask(wording.strip()) or proposed_rule(plan.lessons[0].text)
    language = language_of(draft.text("", place.file), language_of(wording))
    rule = Rule(place, _section(plan, wording, language))
    if layer == "L0":
        require_trigger(draft.catalog, plan.classes)
    if layer:
        rule = placed(rule, layer, language)
        plan.summary += f" · {layer}" + (", unprotected" if layer == "L2" else "")
    if to:
        rule = with_projects(draft.workspace, rule, to)
        plan.summary += f" · tell {', '.join(rule.projects)}"
    draft.append("", place.file, rule.source, title=f"# {topic}")
    if layer == "L1":
        require_room(draft, place)
    written = rules_in(place, draft.text("", place.file))
    if not written or written[-1].first_line != rule.first_line:
        raise Refusal(f"The rule would not read back. Close the code fence left open in {place.file}.")
    plan.details |= {"rule": written[-1].id, "to": rule.projects, "spreads": layer == "L1" or bool(to)}


def _section(plan: Plan, wording: str, language: Language) -> str:
    texts = dict.fromkeys(lesson.text for lesson in plan.lessons)
    fields = [
        *(("observation", text) for text in texts if text != wording),
        ("rule", wording),
        ("source", ", ".join(dict.fromkeys(lesson.key for lesson in plan.lessons))),
        ("class", ", ".join(plan.classes)),
    ]
    heading = f"## {date.today().isoformat()} — {as_title(wording.partition(chr(10))[0], 90)}"
    written = (f"**{LABELS[name][language]}.** {as_rule_text(value)}" for name, value in fields if value)
    return "\n\n".join([heading, *written])


def write_local(draft: Draft, lessons: Sequence[Lesson], plan: Plan, layer: Layer) -> None:
    """At L2, where most stay, a lesson is a bare bullet."""
    keyed: dict[str, list[tuple[Lesson, str]]] = {}
    for lesson, record in zip(lessons, plan.lessons, strict=True):
        keyed.setdefault(lesson.project, []).append((lesson, record.key))
    for project, own in keyed.items():
        place = Place(project=project)
        language = language_of(draft.text(project, place.file), language_of(own[0][0].text))
        if layer == "L0":
            require_trigger(draft.catalog, plan.classes, project)
        rules = (
            Rule(place, f"- {day_of(each) or _UNDATED[language]} — {as_rule_text(each.text, '  ')}")
            for each, _ in own
        )
        if layer != "L2":
            rules = (
                placed(rule, layer, language, source=key, classes=plan.classes)
                for rule, (_, key) in zip(rules, own, strict=True)
            )
        bullets = "\n".join(rule.source for rule in rules)
        draft.append(project, place.file, bullets, title=_LOCAL_TITLES[language])
        if layer == "L1":
            require_room(draft, place)
    if layer == "L1":
        plan.summary += " · L1"
        plan.details["spreads"] = True


def confined(new: ErrorClass, lessons: Sequence[Lesson]) -> ErrorClass:
    """The triggers of a class founded on local lessons act in their projects alone."""
    from lessonloop.catalog.triggers.editing import replacing_trigger

    projects = list(dict.fromkeys(lesson.project for lesson in lessons))
    for index, trigger in enumerate(triggers_of(new)):
        new = replacing_trigger(new, index, {"projects": projects, **trigger})
    return new
