"""Actions for arming classes and dating their measures."""

from lessonloop.tui.actions.action import scope

_ARM = "Walk the classes that lack a trigger or a recorded measure, with drafts from their prose."

# fmt: off
SCOPES = [
    scope("catalog", "", ("arm", "a", "arm", _ARM, 1, "arming.queue:open_at_class")),
    scope("app", "", ("arm", "ctrl+g", "arm my catalog", _ARM, 0, "arming.queue:open_queue")),
    scope(
        "arming", "In the arming queue",
        ("accept", "y enter", "accept", "Save the triggers or measures that are kept, as one decision.", 1),
        ("edit", "e", "edit", "Change the trigger or measure under the mark, or write one.", 1),
        ("skip", "s", "skip", "Leave the class as it is, and go on.", 1),
        ("leave_out", "space x", "leave out", "Leave out the marked trigger or measure, or keep it.", 3),
        ("next_item", "tab right", "next item", "Move the mark to the draft's next trigger or measure.", 4),
        ("previous_item", "shift+tab left", "previous item", "Move the mark to the one before."),
        ("undo", "u", "undo", "Take back the last decision.", 4),
    ),
    scope(
        "drafts", "In the arming queue, on a signature",
        ("no_signature", "n", "no signature", "Record that no machine can tell its moment of risk.", 1),
        ("mode", "p", "pause or ask", "Let the marked trigger stop the call, or only ask after it.", 5),
        ("other_draft", "o", "other draft", "Show the prose's, a starter's or the advisor's draft.", 5),
        ("advise", "v", "ask again", "Ask the advisor for a new draft."),
    ),
    scope(
        "redrafting", "In the arming queue, on a signature that was edited after arming",
        ("keep", "m", "keep mine", "Keep the triggers that the class has.", 1),
    ),
    scope(
        "starters", "Among the starter classes",
        ("confirm", "enter", "go ahead", "Add or update the ticked classes, as one decision.", 1),
        ("toggle_row", "space x", "tick", "Tick the class under the cursor, or untick it.", 1),
        ("decline", "n", "keep mine", "Keep your version, and do not offer this update again.", 2),
    ),
]
# fmt: on
