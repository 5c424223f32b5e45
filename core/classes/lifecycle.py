"""Merging, retiring and reopening classes, and moving an incident. No class is ever deleted."""

from datetime import date

from lessonloop.catalog import lifecycle
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.validation import added_defects, check_save
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.editing import Unchanged, class_in_use
from lessonloop.core.classes.history import history_of
from lessonloop.core.classes.recurrence import reopen_if_recurred
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.workspace import Workspace


def _plan(action: str, subject: str, *classes: ErrorClass) -> Plan:
    summary = subject[0].lower() + subject[1:]
    return Plan(action, summary, classes=[each.id for each in classes], message=subject)


def retire_class(workspace: Workspace, typed_id: str, reason: str = "") -> Decision:
    """Its triggers stop, and nothing can join it. Its history still counts in the metrics."""

    def plan(draft: Draft) -> Plan:
        current = draft.catalog.get(typed_id)
        if current.status == "RETIRED":
            raise Unchanged(f"{current.id} is already retired.")
        new = lifecycle.retired(current, date.today(), mask(reason))
        if new.heir:
            raise Refusal(f"To merge {current.id} into {new.heir}, use merge: it carries the incidents over.")
        draft.save_class(new)
        return _plan("retire", f"Retire {current.id}", current)

    return decide(workspace, plan)


def reopen_class(workspace: Workspace, typed_id: str) -> Decision:
    def plan(draft: Draft) -> Plan:
        current = draft.catalog.get(typed_id)
        if current.status == "OPEN":
            raise Unchanged(f"{current.id} is already open.")
        new = lifecycle.reopened(current)
        check_save(current, new)
        if current.heir:
            draft.remark(f"{current.heir} keeps what it inherited. Undo the merge to take that back too.")
        draft.save_class(new)
        return _plan("reopen", f"Reopen {current.id}", current)

    return decide(workspace, plan)


def merge_classes(workspace: Workspace, typed_id: str, heir_id: str) -> Decision:
    """The merged class keeps its text and its number, and points to its heir."""

    def plan(draft: Draft) -> Plan:
        source, heir = _two_classes(draft, typed_id, heir_id)
        new = lifecycle.inheriting(heir, source)
        # Two histories become one, so the heir's own incidents may now follow an inherited measure.
        joined = history_of(new, Dates(workspace, draft.catalog))
        new = reopen_if_recurred(draft, heir, new)
        if (last := joined.unanswered) and new.status != "OPEN":
            draft.remark(f"{last.key} is later than the measure of {joined.failed}: {new.id} is reopened.")
            new = new.edited(status="OPEN")
        draft.save_class(new)
        draft.save_class(lifecycle.merged_away(source, date.today(), heir.id))
        return _plan("merge", f"Merge {source.id} into {heir.id}", heir, source)

    return decide(workspace, plan)


def move_incident(workspace: Workspace, key: Key, target_id: str, source_id: str | None = None) -> Decision:
    """Takes a key, with its role and remark, out of one class and lists it in another."""

    def plan(draft: Draft) -> Plan:
        source, target = _two_classes(draft, source_id or _only_home(draft, key, target_id), target_id)
        entries = [entry for entry in source.manifestations if any(map(key.same_as, entry.keys))]
        if not entries:
            raise Refusal(f"{source.id} does not list {key}.")
        left = _without_its_recurrence(draft, source, lifecycle.releasing(source, entries))
        # A wrong filing must be corrected even if the class then has less than its measures ask for.
        draft.remark(*(f"{source.id}: {defect.message}" for defect in added_defects(source, left)))
        draft.save_class(reopen_if_recurred(draft, target, lifecycle.receiving(target, source, entries)))
        draft.save_class(left)
        draft.details["keys"] = [str(each) for each in entries[0].keys]
        return _plan("move", f"Move {entries[0].key} from {source.id} to {target.id}", target, source)

    return decide(workspace, plan)


def _two_classes(draft: Draft, first_id: str, second_id: str) -> tuple[ErrorClass, ErrorClass]:
    first, second = class_in_use(draft, first_id), class_in_use(draft, second_id)
    if first.id == second.id:
        raise Refusal(f"That is {first.id} twice. Name two different classes.")
    return first, second


def _only_home(draft: Draft, key: Key, target_id: str) -> str:
    homes = [each.id for each in draft.catalog.classes if each.status != "RETIRED" and each.lists(key)]
    target = draft.catalog.get(target_id).id
    others = [each for each in homes if each != target]
    if len(others) > 1:
        raise Refusal(f"{key} is in {' and '.join(others)}. Name the one to move it from, with --from.")
    if not others:
        raise (
            Unchanged(f"{key} is already in {target}.") if homes else Refusal(f"No class in use lists {key}.")
        )
    return others[0]


def _without_its_recurrence(draft: Draft, source: ErrorClass, left: ErrorClass) -> ErrorClass:
    """A class that only the moved incident had reopened is covered again."""
    dates = Dates(draft.workspace, draft.catalog)
    before, after = history_of(source, dates), history_of(left, dates)
    if source.status != "OPEN" or not before.unanswered or after.status == "OPEN":
        return left
    draft.remark(f"That was the recurrence of {source.id}, which is {after.status} again.")
    return left.edited(status=after.status)
