"""An occurrence after a measure comes to the inbox once, so that one key makes it a recurrence."""

from collections.abc import Sequence

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language
from lessonloop.catalog.markdown import printable
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.symptoms import symptoms_of
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.editing import classes_in_use
from lessonloop.core.classes.history import placed_measures
from lessonloop.core.guard.symptoms.evidence import PART, Conversation, Evidence, local_time
from lessonloop.core.guard.symptoms.rates import rate_of
from lessonloop.core.guard.symptoms.verdicts import Observed, Observer
from lessonloop.core.store.inbox.lesson import OCCURRENCE, Lesson, stamp
from lessonloop.core.store.scanned import ScanStore
from lessonloop.core.store.workspace import Project, Workspace

_ANNOUNCED = "announced occurrences"
_TEXT: dict[Language, str] = {
    "en": "Happened again: {title}. After the fix of {day}, {times} in {conversations}.",
    "ru": "Повторилось: {title}. После меры от {day} "
    "случаев: {rate.occurrences}, разговоров: {rate.affected}.",
}


def announce_occurrences(workspace: Workspace, store: ScanStore) -> list[str]:
    """One lesson for each class and project that has newly affected conversations. Gives those classes."""
    catalog = workspace.catalog()
    watched = [each for each in classes_in_use(catalog).values() if symptoms_of(each)]
    if not watched:
        return []
    observer, dates = Observer(workspace, Evidence(store.parts(PART))), Dates(workspace, catalog)
    observations = [(each, observer.of(each, placed_measures(each, dates))) for each in watched]
    recurred = [(each, observed) for each, observed in observations if observed.verdict == "recurred"]
    if not recurred:
        return []
    with workspace.locked():
        announced, named = set(store.fact(_ANNOUNCED) or ()), []
        for error_class, observed in recurred:
            filed = _filed_conversations(workspace, error_class, observed.since)
            by_project: dict[Project, dict[str, Conversation]] = {}
            for each in observed.affected_since:
                mark = f"{error_class.id} {observed.since:.0f} {each.id}"
                if mark not in announced and each.id not in filed:
                    inbox = workspace.find_project(each.project) or workspace.unregistered
                    by_project.setdefault(inbox, {})[mark] = each
            for project, new in by_project.items():
                _deliver(workspace, project, _lesson(error_class, observed, list(new.values())))
                announced |= new.keys()
                store.set_fact(_ANNOUNCED, sorted(announced))
                named.append(error_class.id)
    return list(dict.fromkeys(named))


def _filed_conversations(workspace: Workspace, error_class: ErrorClass, since: float) -> set[str]:
    """Those from which a lesson has joined the class already, such as one that the agent wrote itself."""
    decisions = (each for each in workspace.log.refreshed().standing() if error_class.id in each.classes)
    lessons = (Lesson("", "", "", each.stamp) for decision in decisions for each in decision.lessons)
    return {each.detail("session") for each in lessons if each.time and each.time.timestamp() > since}


def _lesson(error_class: ErrorClass, observed: Observed, affected: Sequence[Conversation]) -> tuple[str, str]:
    """Its text and its stamp, which has the time of the last occurrence."""
    assert observed.measure is not None
    rate, last = rate_of(affected, start=observed.since), affected[-1]
    text = _TEXT[error_class.language].format(
        title=error_class.title.rstrip("."),
        day=observed.measure.day,
        rate=rate,
        times=counted(rate.occurrences, "time"),
        conversations=counted(rate.affected, "conversation"),
    )
    if example := next((hit for hit in last.hits if hit.text), None):
        said = (each.replace("`", "'") for each in (example.text, example.output))
        text += "\n" + ": ".join(f"`{each}`" for each in said if each)
    when = local_time(int(last.hits[-1].at))
    return text, stamp(OCCURRENCE, when, **{"class": error_class.id, "session": printable(last.id)})


def _deliver(workspace: Workspace, project: Project, lesson: tuple[str, str]) -> None:
    """A project's folder may be gone, or read-only."""
    try:
        workspace.inbox(project).append([lesson])
    except Refusal:
        workspace.inbox(workspace.unregistered).append([lesson])
