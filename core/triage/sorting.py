"""Sorting lessons into a bucket. Keys and the `sort` command both end up here."""

from collections.abc import Sequence
from dataclasses import replace

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key
from lessonloop.catalog.markdown import one_line, shorten
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.editing import found_class, join_class
from lessonloop.core.store.decision_log import Decision, Plan, Sorted
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.open_lessons import require_open
from lessonloop.core.store.platform_facts import PlatformFact, platform_term
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.incidents import Registrar, day_of
from lessonloop.core.triage.seen_projects import with_known_projects


def sort(workspace: Workspace, lessons: Sequence[Lesson], sorting: Sorting) -> Decision:
    """One decision, and so one undo, however many lessons there are."""

    if sorting.bucket != "trash":
        lessons = with_known_projects(workspace, lessons)

    def plan(draft: Draft) -> Plan:
        require_open(workspace, list(lessons))
        draft.details |= sorting.details
        return plan_sorting(draft, lessons, sorting)

    decision = decide(workspace, plan)
    if decision.details.get("spreads"):
        from lessonloop.core.spread.doctrine.notices import spread

        spread(workspace)
    return decision


def plan_sorting(draft: Draft, lessons: Sequence[Lesson], sorting: Sorting) -> Plan:
    """Drafts what `sort` would write. Alone, it is a preview."""
    masked = [
        lesson._replace(text=mask(lesson.text), stamp=mask(lesson.stamp)) for lesson in dict.fromkeys(lessons)
    ]
    if not masked:
        raise Refusal("There is no lesson to sort.")
    if sorting.bucket == "trash":
        return Plan("trash", "trash" + _how_many(masked), [_record(lesson) for lesson in masked])
    if sorting.bucket == "local":
        return _plan_local(draft, masked, sorting)
    return _plan_incidents(draft, masked, sorting)


def _record(lesson: Lesson, key: Key | None = None) -> Sorted:
    return Sorted(lesson.id, lesson.project, lesson.text, str(key or ""), lesson.stamp)


def _how_many(lessons: Sequence[Lesson]) -> str:
    return f", {len(lessons)} lessons" if len(lessons) > 1 else ""


def _plan_local(draft: Draft, lessons: list[Lesson], sorting: Sorting) -> Plan:
    from lessonloop.core.triage.writing import confined, write_local

    config = draft.workspace.config()
    terms = [term for lesson in lessons if (term := platform_term(lesson.text, config))]
    if terms and not sorting.not_platform:
        raise PlatformFact(terms[0])
    if sorting.layer != "L0" and (sorting.classes or sorting.new_class):
        raise Refusal("A local lesson joins a class only to surface through its trigger: give --layer L0.")
    if sorting.layer == "L0":
        new_class = sorting.new_class and confined(sorting.new_class, lessons)
        plan = _plan_incidents(draft, lessons, replace(sorting, new_class=new_class))
    else:
        plan = Plan("local", "local" + _how_many(lessons), [_record(each) for each in lessons])
    write_local(draft, lessons, plan, sorting.layer or "L2")
    if terms:
        plan.summary += f" (“{terms[0]}” is incidental)"
        plan.details["not_platform"] = terms
    return plan


def _plan_incidents(draft: Draft, lessons: list[Lesson], sorting: Sorting) -> Plan:
    """Class, doctrine and a local lesson at L0: each gives the lesson a key, and may join classes."""
    founded = [found_class(draft, sorting.new_class)] if sorting.new_class else []
    catalog = draft.catalog if sorting.classes else None
    classes = list(
        dict.fromkeys([*founded, *(catalog.get(typed).id for typed in sorting.classes if catalog)])
    )
    if sorting.bucket == "class" and not classes:
        raise Refusal("Name the class that the lesson joins, with --class C-NNN.")
    registrar = Registrar(draft, sorting.kind, keep_cited=not sorting.new_key)
    keys = registrar.enter(lessons, classes, sorting.role)
    dated_keys = list(zip(keys, map(day_of, lessons), strict=True))
    for identifier in classes:
        join_class(draft, identifier, dated_keys, sorting.role, dict(zip(keys, lessons, strict=True)))

    named = list(dict.fromkeys(map(str, keys)))
    sources = ", ".join(named) if len(named) <= 3 else f"{len(named)} incidents"
    role = "" if sorting.role == "incident" else f" as {sorting.role}"
    plan = Plan(
        sorting.bucket, "", list(map(_record, lessons, keys)), classes, details={"role": sorting.role}
    )
    if sorting.bucket == "doctrine":
        from lessonloop.core.spread.doctrine.topics import topic_named
        from lessonloop.core.triage.writing import write_doctrine

        topic = plan.details["topic"] = topic_named(draft.workspace, sorting.topic)
        plan.summary = f"doctrine {topic} ← {sources}" + "".join(f", {each}" for each in classes)
        write_doctrine(draft, plan, topic, sorting.rule, sorting.layer, sorting.to)
        subject = f"Add a rule on {topic}, from {sources}"
    else:
        local = "local, " if sorting.bucket == "local" else ""
        plan.summary = f"{local}{'new ' if founded else ''}class {', '.join(classes)} ← {sources}{role}"
        subject = (
            f"Found {founded[0]} on {sources}" if founded else f"Add {sources} to {', '.join(classes)}{role}"
        )
    if sorting.correction and founded:
        from lessonloop.core.triage.correcting import draft_correction

        plan.summary += f"; {draft_correction(draft, lessons[0].project, sorting.correction, founded[0])}"
    # Each on one line after its key, so that a lesson cannot pose as a trailer.
    quotes = (f"{lesson.key} — {shorten(mask(one_line(lesson.text)), 300)}" for lesson in plan.lessons)
    plan.message = "\n".join([subject, "", *quotes])
    return plan
