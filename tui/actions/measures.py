"""Actions for measures, recurrence and Health."""

from lessonloop.tui.actions.action import scope

# fmt: off
_MEASURE = ("measure", "m", "measure", "Record a dated measure on the grid of strength by scope.",
            2, "measures.actions:measure")
_RECURRENCE = ("recurrence", "r", "recurrence", "Answer a recurrence: say if strength failed, or scope.")

SCOPES = [
    scope(
        "page", "",
        ("health", "M", "Health", "See which mistakes stopped or go on.", 0, "health.page:HealthPage"),
    ),
    scope(
        "catalog", "",
        _MEASURE,
        (*_RECURRENCE, 0, "measures.recurrence:open_recurrence"),
        ("merge", "f", "merge", "Fold the class into another, with its incidents and its machine block.",
         5, "measures.actions:merge"),
        ("retire", "z", "retire or reopen", "Retire the class, which stops its triggers, or reopen it.",
         0, "measures.actions:retire"),
        ("move", "i", "move incident", "Move one of the class's incidents to another class.",
         0, "measures.actions:move"),
    ),
    scope(
        "health", "Health",
        ("open", "enter", "open class", "Go to the class in the Catalog.", 1),
        (*_RECURRENCE, 2, "measures.recurrence:open_recurrence"),
        _MEASURE,
        ("view", "v", "view", "Switch between the mistakes and what needs attention.", 1),
        ("narrow", "n", "narrow", "Narrow the trigger that is always overridden.", 1),
        ("lower", "l", "lower", "Make the trigger that is always overridden ask, and pause no more.", 1),
        ("switch_off", "o", "off here", "Switch the overridden trigger off for that project.", 1),
        ("scan", "s", "scan", "Count the symptoms in your conversations now.", 3),
        ("year", "y", "year", "Give the year that a project's journal dates lack.", 2),
        ("project", "p", "project", "Count only what happened in one project, or in all.", 3),
        ("client", "c", "client", "Count only the conversations of one client, or of all.", 3),
        ("clear", "escape", "back", "Go back to the Inbox."),
    ),
    # The dialog opens by itself over the Inbox, so none of its keys may mean something else there.
    scope(
        "recurrence", "After a recurrence",
        ("strengthen", "h", "harder", "Strength failed: record a stronger measure.", 1),
        ("widen", "b", "broader", "Scope failed: record a measure for the whole class.", 1),
        ("mend", "y", "mend", "A strong, wide measure had a gap: record that it is closed.", 1),
        ("example", "x", "example", "Add the call that the trigger missed as a `fires` example.", 2),
        ("edit", "E", "edit", "Edit the class: its question, its triggers, their mode.", 3),
        ("move", "i", "move", "The incident has another cause: move it to another class.", 4),
        ("undo", "u", "undo", "Take back the decision that attached the incident.", 4),
    ),
]
# fmt: on
