"""Founding and changing classes: validate, then commit, or change nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key, class_id, class_number
from lessonloop.catalog.manifestations import Role
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.merge import merge
from lessonloop.catalog.model import UNNUMBERED, ErrorClass
from lessonloop.catalog.section import Part, join_parts
from lessonloop.catalog.validation import check_save
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.arming import with_arming_measure
from lessonloop.core.classes.recurrence import reopen_if_recurred
from lessonloop.core.store.decision_details import Details
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace

_TYPED_VALUE = re.compile(r"^[ \t]*(?:external|question|hint)[ \t]*=.*", re.MULTILINE)


class Unchanged(Refusal):
    """The class already reads that way, so there is nothing to decide."""


def found_class(draft: Draft, new: ErrorClass) -> str:
    """Drafts a new class under the next number, and gives its id."""
    logged = (class_number(each) for decision in draft.workspace.log.history() for each in decision.classes)
    identifier = class_id(max([draft.catalog.highest_number, *logged]) + 1)
    check_save(None, new)
    draft.save_class(with_arming_measure(draft, None, _masked(new, None)).numbered(identifier))
    return identifier


@lru_cache(maxsize=1)
def classes_in_use(catalog: Catalog) -> Mapping[str, ErrorClass]:
    """By id, those that a lesson can join. Of two under one number, the first."""
    in_use = (each for each in catalog.classes if each.status != "RETIRED" and catalog.find(each.id) is each)
    return {each.id: each for each in in_use}


def class_in_use(draft: Draft, typed_id: str) -> ErrorClass:
    found = draft.catalog.get(typed_id)
    if found.heir:
        raise Refusal(f"{found.id} is retired: it was merged into {found.heir}. Use that class.")
    if found.status == "RETIRED":
        raise Refusal(f"{found.id} is retired. Choose another class, or reopen it first.")
    return found


def join_class(
    draft: Draft,
    identifier: str,
    dated_keys: Sequence[tuple[Key, date | None]],
    role: Role,
    lessons: Mapping[Key, Lesson] | None = None,
) -> None:
    """A recurrence reopens the class. With the keys' `lessons`, it is said whether the question was asked."""
    current = class_in_use(draft, identifier)
    draft.save_class(reopen_if_recurred(draft, current, current.joined_by_all(dated_keys, role), lessons))


def _masked(new: ErrorClass, old: ErrorClass | None) -> ErrorClass:
    """Secrets are masked in changed prose. A trigger's examples must stay as they are to keep firing."""
    kept = {part.value for part in old.parts} if old else set()

    def masked_value(part: Part) -> str:
        if part.name == "machine":
            return _TYPED_VALUE.sub(lambda line: mask(line[0]), part.value)
        return mask(part.value)

    parts = [part if part.value in kept else replace(part, value=masked_value(part)) for part in new.parts]
    return ErrorClass(join_parts(parts))


def create_class(workspace: Workspace, new: ErrorClass) -> Decision:
    def plan(draft: Draft) -> Plan:
        identifier = found_class(draft, new)
        message = f"Found {identifier}: {shorten(mask(new.title), 60)}"
        return Plan("new class", f"new class {identifier}", classes=[identifier], message=message)

    return decide(workspace, plan)


def replace_class(
    workspace: Workspace, typed_id: str, new: ErrorClass, if_match: str | None = None
) -> Decision:
    """Puts `new` in a class's place. With `if_match`, only while the class still has that hash."""

    def plan(draft: Draft) -> Plan:
        current = draft.catalog.get(typed_id)
        if new.id not in (current.id, UNNUMBERED):
            raise Refusal(f"The heading says {new.id}, but the class to replace is {current.id}.")
        if if_match is not None and if_match.strip().lower() != current.hash:
            raise Refusal(
                f"{current.id} has changed since that copy was taken. Show it again, and redo the edit."
            )
        return plan_edit(draft, current, new if new.id == current.id else new.numbered(current.id))

    return decide(workspace, plan)


def edit_class(workspace: Workspace, opened: ErrorClass, edited: ErrorClass) -> Decision:
    """Saves what an editor changed in `opened`, keeping what others changed in the class meanwhile."""

    def plan(draft: Draft) -> Plan:
        current = draft.catalog.get(opened.id)
        return plan_edit(draft, current, merge(opened, edited, current))

    return decide(workspace, plan)


def plan_edit(draft: Draft, current: ErrorClass, new: ErrorClass) -> Plan:
    check_save(current, new)
    new = _masked(new, current)
    if new == current:
        raise Unchanged(f"{current.id} is unchanged.")
    # An edit that sets the status as well has had the operator's say.
    if new.status == current.status:
        new = reopen_if_recurred(draft, current, new)
    draft.save_class(with_arming_measure(draft, current, new))
    differing = {(part.name, part.value) for part in new.parts} ^ {
        (part.name, part.value) for part in current.parts
    }
    changed = ", ".join(sorted({name or "notes" for name, _ in differing})) or "layout"
    return Plan(
        "edit class",
        f"edit {current.id}: {changed}",
        classes=[current.id],
        message=f"Edit {current.id}: {changed}",
    )


def add_second_class(
    workspace: Workspace, typed_id: str, keys: Sequence[Key], role: Role = "incident"
) -> Decision:
    """Lists incidents that have keys in one more class, under the dates that other classes give them."""

    def plan(draft: Draft) -> Plan:
        catalog = draft.catalog
        target = catalog.get(typed_id)
        named = ", ".join(map(str, keys))
        if all(map(target.lists, keys)):
            raise Unchanged(f"{target.id} already lists {named}.")
        dates = {
            entry.key: entry.date for known in catalog.classes for entry in known.manifestations if entry.date
        }
        join_class(draft, target.id, [(key, dates.get(key)) for key in keys], role)
        details = Details(keys=list(map(str, keys)), role=role)
        return Plan(
            "join",
            f"{target.id} ← {named}",
            [],
            [target.id],
            message=f"Add {named} to {target.id}",
            details=details,
        )

    return decide(workspace, plan)
