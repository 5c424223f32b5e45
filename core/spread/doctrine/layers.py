"""Where a rule surfaces: what each layer asks of it, and the budget of the one that is always loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of, triggers_of
from lessonloop.catalog.triggers.schema import as_list
from lessonloop.core.base.files import TextFile, require_writable
from lessonloop.core.clients import client_named
from lessonloop.core.spread.doctrine.pointers import always_loaded, own_lines, pointer_file
from lessonloop.core.spread.doctrine.rules import Layer, Place, Rule, Shelf, read_shelf, topic_shelves
from lessonloop.core.spread.instructions.loading import load_of
from lessonloop.core.store.config import Setting
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.rule_sections import with_field
from lessonloop.core.store.workspace import UNREGISTERED, Workspace

if TYPE_CHECKING:
    from lessonloop.core.guard.verify.records import Verification

L1_BUDGET = Setting(
    "l1_budget",
    20,
    "How many lines an always-loaded rules file may hold: the global one, and each project's.",
)
L1_THRESHOLD = "L1 is meant for lessons needed in over about 30% of conversations."
MEANINGS: dict[Layer, dict[Language, str]] = {
    "L0": {"en": "through a class's trigger", "ru": "через триггер класса"},
    "L1": {"en": "a pointer in the always-loaded rules", "ru": "указатель в постоянно загружаемых правилах"},
    "L2": {"en": "only on look-up: unprotected", "ru": "только при поиске: без защиты"},
}
_MOST_NAMED = 3


def with_fields(rule: Rule, language: Language | None = None, **values: str) -> Rule:
    source = rule.source
    for name, value in values.items():
        source = with_field(source, name, value, language or rule.language) if value else source
    return replace(rule, source=source)


def placed(
    rule: Rule, layer: Layer, language: Language | None = None, source: str = "", classes: Sequence[str] = ()
) -> Rule:
    """`classes` are listed beside those that the rule names already."""
    language = language or rule.language
    new = [each for each in classes if each not in rule.classes]
    listed = ", ".join(filter(None, [rule.value("class"), *new])) if new else ""
    meaning = f"{layer} — {MEANINGS[layer][language]}"
    return with_fields(rule, language, layer=meaning, source=source, **{"class": listed})


def with_projects(workspace: Workspace, rule: Rule, typed: Sequence[str]) -> Rule:
    """Rule 11: each is named. There is no way to say "all"."""
    listed = set(map(str.casefold, rule.projects))
    names = dict.fromkeys(workspace.project(each).name for each in typed)
    if UNREGISTERED in names:
        raise Refusal("Only registered projects can get notices. Run `lessonloop init` in that folder.")
    new = [name for name in names if name.casefold() not in listed]
    if not new:
        raise Refusal(f"That rule already names {', '.join(names) or 'every project given'}.")
    said = ", ".join(filter(None, [rule.projects_said, *new]))
    return with_fields(rule, projects=f"{said} <!-- notice {rule.notice_mark} -->")


def _guards(error_class: ErrorClass, project: str) -> bool:
    protection = protection_of(error_class)
    if protection is not Protection.ARMED or not project:
        return protection in (Protection.ARMED, Protection.EXTERNAL)
    return any(_acts_in(trigger.get("projects"), [project]) for trigger in triggers_of(error_class))


def _acts_in(limited_to: object, projects: Sequence[str]) -> bool:
    """With no `projects`, everywhere."""
    limits = {str(each).casefold() for each in as_list(limited_to)}
    return not limits or (bool(projects) and limits.issuperset(map(str.casefold, projects)))


def guarding(catalog: Catalog, classes: Sequence[str], project: str = "") -> list[ErrorClass]:
    """Those of `classes` whose trigger acts: in `project`, if one is given."""
    return [known for each in classes if (known := catalog.find(each)) and _guards(known, project)]


def require_trigger(catalog: Catalog, classes: Sequence[str], project: str = "") -> None:
    if not classes:
        raise Refusal("At L0 a rule surfaces through a class's trigger. Name the class, with --class C-NNN.")
    if not guarding(catalog, classes, project):
        raise Refusal(
            f"No trigger of {', '.join(classes)} acts{f' in {project}' if project else ''}, so nothing would "
            "surface at L0. Give the class a trigger first, or choose L1 or L2."
        )


def covering(catalog: Catalog, verified: "Mapping[str, Verification]", rule: Rule) -> ErrorClass | None:
    """A class of the rule's with a verified trigger that acts wherever the rule is needed."""
    needed_in = [rule.place.project] if rule.place.project else (rule.projects if rule.layer != "L1" else ())
    for known in guarding(catalog, [each for each in rule.classes if each in verified and verified[each].ok]):
        if any(_acts_in(trigger.get("projects"), needed_in) for trigger in triggers_of(known)):
            return known
    return None


@dataclass(frozen=True)
class Budget:
    rules: list[Rule]
    own_lines: int
    """What the user keeps in the same file."""
    limit: int
    tokens: int = 0
    """Of the user's other files that are always loaded, such as `CLAUDE.md`, where they are largest."""

    @property
    def used(self) -> int:
        return len(self.rules) + self.own_lines

    def __str__(self) -> str:
        own = f" + {self.tokens:,} tokens of your own" if self.tokens else ""
        return f"{self.used} of {self.limit} lines{own}"


def budget_of(workspace: Workspace, project: str = "", shelves: Sequence[Shelf] | None = None) -> Budget:
    """Of the global rules file, or of a project's."""
    if shelves is None:
        shelves = [read_shelf(workspace, Place(project=project))] if project else topic_shelves(workspace)
    own = own_lines(TextFile.read(pointer_file(workspace, project)).text)
    return Budget(
        always_loaded(shelves), own, workspace.config().get(L1_BUDGET), _own_tokens(workspace, project)
    )


def _own_tokens(workspace: Workspace, project: str) -> int:
    folders = [each.folder for each in workspace.projects(project or None)]
    ours = [client_named().rules_file(folder).resolve() for folder in (None, *folders)]
    loads = (load_of(folder, only_in_use=True) for folder in (None, *folders))
    return max(load.tokens(client, without=ours) for load in loads for client in load.in_use)


def require_room(draft: Draft, place: Place) -> None:
    """For a draft that has just added to L1."""
    workspace, project = draft.workspace, place.project
    path = pointer_file(workspace, project)
    if project and (project == UNREGISTERED or path.resolve() == pointer_file(workspace).resolve()):
        raise Refusal(f"{project} has no always-loaded rules file of its own. Choose L0 or L2.")
    require_writable(path)
    others = [] if project else [each for each in topic_shelves(workspace) if each.place != place]
    wanted = budget_of(workspace, project, [*others, Shelf(place, draft.text(project, place.file))])
    if wanted.used > wanted.limit:
        raise Refusal(
            f"L1 is full: {path} would hold {wanted.used} lines, and its budget is {wanted.limit} "
            f"(the setting `{L1_BUDGET.name}`). {L1_THRESHOLD} {what_could_move(workspace, project)}".rstrip()
        )


def what_could_move(workspace: Workspace, project: str = "") -> str:
    """First the rules that a trigger now covers, then the oldest."""
    from lessonloop.core.guard.verify.records import verifications

    budget, catalog, verified = budget_of(workspace, project), workspace.catalog(), verifications(workspace)
    covers = {rule.id: covering(catalog, verified, rule) for rule in budget.rules}
    rules = sorted(budget.rules, key=lambda rule: (covers[rule.id] is None, str(rule.date or "")))
    named = [
        f"{rule.id} “{shorten(rule.title, 50)}”"
        + (f" ({cover.id} covers it)" if (cover := covers[rule.id]) else "")
        for rule in rules[:_MOST_NAMED]
    ]
    if len(rules) > _MOST_NAMED:
        named.append(f"{len(rules) - _MOST_NAMED} more")
    if budget.own_lines:
        named.append(f"your own lines in that file ({budget.own_lines})")
    how = " Use the Doctrine page, or `lessonloop doctrine move ID L2`." if rules else ""
    return f"Could move down: {'; '.join(named)}.{how}" if named else ""
