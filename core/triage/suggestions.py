"""What the workspace knows about a lesson: the classes it may join, and whether it was seen before."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.matching.ranking import Profile, Ranker, Suggestion
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.relevance import classes_matching
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.editing import classes_in_use
from lessonloop.core.store.decision_log import Decision, DecisionLog
from lessonloop.core.store.finding_lessons import classes_counting
from lessonloop.core.store.firings import fired_before
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace

MOST_SUGGESTED = 9
JUST_FIRED = "fired just before"
SYMPTOM_MATCHES = "it counts this mistake already"
CAME_FROM = "the lesson came from this class"
TRIGGER_MATCHES = "its trigger matches"
_TELLING_NOTHING = re.compile(
    "first|after|before|once|only|still|already|never|one|two|same|new|old"
    "|после|перед|сначала|первый|только|один|два|снова",
    re.IGNORECASE,
)
_DATE_AND_ROLE = re.compile(r"^[\d.-]+(?:, (?:caught|note|пойман мерой|заметка)$|,? *)")


@dataclass(frozen=True)
class Match:
    error_class: ErrorClass
    suggestion: Suggestion

    @property
    def fits(self) -> bool:
        """Whether there is any reason to offer it."""
        return bool(self.suggestion.reason) or self.suggestion.strength != "none"

    @property
    def words(self) -> list[str]:
        """The shared words that explain it to a reader."""
        if self.suggestion.strength == "none":
            return []
        return [word for word in self.suggestion.words if not _TELLING_NOTHING.fullmatch(word)]


def profile_of(error_class: ErrorClass) -> Profile:
    remarks = (_DATE_AND_ROLE.sub("", entry.remark) for entry in error_class.manifestations)
    examples = tuple(filter(None, (error_class.question, *remarks)))
    context = (error_class.value("signature"), error_class.value("measure"), *error_class.other_paragraphs)
    return Profile(error_class.id, error_class.title, error_class.statement, examples, context)


class Suggester:
    """Follows the catalog and the decision log. An attached lesson is learned without a rebuild."""

    def __init__(self, workspace: Workspace, give_way: Callable[[], object] = lambda: None) -> None:
        """Learning a large catalog takes seconds. `give_way` is called before each class, and may wait."""
        self._workspace = workspace
        self._give_way = give_way
        self._guard = threading.Lock()
        self._catalog = Catalog()
        self._log_version = -1
        self._armed: list[ErrorClass] = []
        self._profiles: list[Profile] = []
        self._learned: dict[tuple[str, str], str] = {}
        self._ranker = Ranker([])

    def rank(self, text: str, top: int | None = None, raised: Mapping[str, str] | None = None) -> list[Match]:
        """Best first. `raised` gives reasons, by class id, to put classes ahead of what words suggest."""
        with self._guard:
            self._catch_up()
            reasons = dict.fromkeys(classes_matching(self._armed, text), TRIGGER_MATCHES) | dict(raised or {})
            found = self._ranker.rank(text, top, reasons)
            return [Match(known, each) for each in found if (known := self._catalog.find(each.id))]

    def _catch_up(self) -> None:
        catalog, log = self._workspace.catalog(), self._workspace.log.refreshed()
        if catalog is self._catalog and log.version == self._log_version:
            return
        profiles = self._profiles
        if catalog is not self._catalog:
            profiles = []
            for error_class in classes_in_use(catalog).values():
                self._give_way()
                profiles.append(profile_of(error_class))
            self._armed = [each for each in catalog.classes if each.value("machine")]
        self._log_version = log.version
        attached = _attached(catalog, log.history())
        if profiles != self._profiles or self._learned.keys() - attached.keys():
            self._ranker, self._learned = _taught(profiles, attached, self._give_way), attached
        for (identifier, lesson_id), text in attached.items():
            if (identifier, lesson_id) not in self._learned:
                self._ranker.learn(identifier, text)
        self._catalog, self._profiles, self._learned = catalog, profiles, attached


def _taught(
    profiles: list[Profile], attached: dict[tuple[str, str], str], give_way: Callable[[], object]
) -> Ranker:
    """Far quicker than teaching it one lesson at a time."""
    texts: dict[str, list[str]] = {}
    for (identifier, _), text in attached.items():
        texts.setdefault(identifier, []).append(text)
    taught = (replace(each, examples=(*each.examples, *texts.get(each.id, ()))) for each in profiles)
    return Ranker(taught, give_way)


def _attached(catalog: Catalog, history: list[Decision]) -> dict[tuple[str, str], str]:
    """Sorted lessons' texts by class and lesson id. The catalog says where each key stands now."""
    keyed = [each for decision in history if decision.can_be_undone for each in decision.lessons if each.key]
    homes = _homes(catalog) if keyed else {}
    return {(home, each.id): each.text for each in keyed for home in homes.get(each.key.casefold(), ())}


def similar_classes(suggester: Suggester, draft: ErrorClass) -> list[Match]:
    """The classes that a draft may only be saying again."""
    ranked = suggester.rank(f"{draft.title}. {draft.statement}", 4)
    return [
        each for each in ranked if each.suggestion.strength == "strong" and each.error_class.id != draft.id
    ]


def duplicates_of(lesson: Lesson, among: Sequence[Lesson]) -> list[Lesson]:
    """The other open lessons that say the same. Two findings never do: the scan has told them apart."""
    from lessonloop.catalog.matching.fuzzy import near_duplicates

    if lesson.is_finding:
        return []
    found = near_duplicates(lesson.text, [other.text for other in among], limit=500)
    return [among[index] for index in sorted(found) if among[index].id != lesson.id]


def seen_before(workspace: Workspace, lesson: Lesson) -> Decision | None:
    """The latest standing decision about the lesson that is most like this one."""
    from lessonloop.catalog.matching.fuzzy import near_duplicates

    if lesson.is_finding:
        return None
    log = workspace.log.refreshed()
    ids, texts = _sorted_lessons(log, log.version)
    alike = (ids[at] for at in near_duplicates(mask(lesson.text), texts, limit=2))
    return next((log.sorted.get(each) for each in alike if each != lesson.id), None)


@lru_cache(maxsize=1)
def _sorted_lessons(log: DecisionLog, version: int) -> tuple[list[str], list[str]]:
    """Their ids and texts, the latest first. Each move of the cursor asks."""
    lessons = [each for decision in reversed(log.standing()) for each in decision.lessons]
    return [each.id for each in lessons], [each.text for each in lessons]


def matches_for(workspace: Workspace, suggester: Suggester, lessons: Sequence[Lesson]) -> list[Match]:
    subjects = lessons[:20]
    fired = {identifier: JUST_FIRED for each in subjects for identifier in fired_before(workspace, each)}
    named = {each.detail("class"): CAME_FROM for each in subjects if each.detail("class")}
    counting = classes_counting(workspace) if any(each.is_finding for each in subjects) else {}
    watching = {each.id: SYMPTOM_MATCHES for lesson in subjects for each in counting.get(lesson.id, ())}
    text = "\n".join(each.own_words for each in subjects)
    return suggester.rank(text, MOST_SUGGESTED, named or watching or fired)


def first_by_words_then(workspace: Workspace, decisions: Sequence[Decision]) -> dict[int, str]:
    """By decision, the class that words put first with only the lessons sorted before it to learn from."""
    if not decisions:
        return {}
    catalog, history = workspace.catalog(), workspace.log.standing()
    ranker = Ranker(map(profile_of, classes_in_use(catalog).values()))
    homes, wanted, first = _homes(catalog), {decision.number for decision in decisions}, {}
    for decision in history:
        if decision.number in wanted:
            text = "\n".join(lesson.text for lesson in decision.lessons)
            for best in ranker.rank(text, 1):
                first[decision.number] = best.id
        for lesson in decision.lessons:
            for home in homes.get(lesson.key.casefold(), ()):
                ranker.learn(home, lesson.text)
    return first


def _homes(catalog: Catalog) -> dict[str, list[str]]:
    """By key, the classes that list it."""
    homes: dict[str, list[str]] = {}
    for known in catalog.classes:
        for key in (key for entry in known.manifestations for key in entry.keys):
            homes.setdefault(key.folded, []).append(known.id)
    return homes
