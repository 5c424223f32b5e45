"""A merged class's incidents are listed by its heir too. When one is taken back, the heir must drop it."""

from collections.abc import Iterator

from lessonloop.catalog import lifecycle
from lessonloop.catalog.keys import find_keys
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.steps import Append


def drop_from_heirs(draft: Draft, undone: Decision) -> Iterator[str]:
    """Gives a sentence for each class that it changed."""
    if not any((joined := draft.catalog.find(each)) and joined.heir for each in undone.classes):
        return
    # A key that the lesson only cited may be in the heir for other reasons.
    given_out = " ".join(step.stand_in for step in undone.file_steps if isinstance(step, Append))
    for key in (key for key in find_keys(" ".join(undone.keys)) if f" {key.label} " in given_out):
        for identifier in undone.classes:
            joined = draft.catalog.find(identifier)
            if joined is None or joined.lists(key):
                continue
            for heir in map(draft.catalog.get, lifecycle.heirs_of(draft.catalog, joined)):
                if entries := [each for each in heir.manifestations if each.key.same_as(key)]:
                    draft.save_class(lifecycle.releasing(heir, entries))
                    yield f"{key} was undone, so {heir.id} no longer inherits it from {identifier}."
