"""Actions of the Inbox, the Catalog and the History."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "inbox", "Inbox",
        ("trash", "t", "trash", "Drop the lesson. This is the normal result.", 1),
        ("local", "l", "this project", "Keep the lesson in its project's own lessons file.", 1),
        ("attach", "1 2 3 4 5 6 7 8 9", "attach", "Attach the lesson to the class of that number.", 1),
        ("choose_class", "c enter", "class", "Add the lesson to a class, a cause that lessons share.", 1),
        ("new_class", "n", "new class", "Create a class from this lesson.", 3),
        ("doctrine", "d", "all projects", "Make it doctrine: a rule for all projects.", 1),
        ("role", "r", "joins as", "Let the next lesson join as an incident, as caught or as a note."),
        ("kind", "w", "work or product", "Number the next incident as work (W) or as a product defect (P)."),
        ("second_class", "+ =", "second class", "List the last incident in one more class."),
        ("skip", "s", "skip", "Send the lesson to the end of the queue.", 4),
        ("mark", "space", "mark", "Mark the lesson. A bucket's key then sorts all marked ones.", 4),
        ("mark_twins", "g", "mark group", "Mark this lesson and the open ones that say the same."),
        ("mark_all", "ctrl+a *", "mark all", "Mark every lesson that is shown, or none."),
        ("add", "a", "add", "Write a lesson into a project's inbox.", 4),
        ("search", "/", "filter", "Show only the lessons with these words; typos are forgiven.", 3),
        ("project", "p", "project", "Show one project's lessons, or all.", 5),
        ("clear", "escape", "clear", "Drop the marks, then the filters."),
    ),
    scope(
        "classes", "Choosing a class",
        ("mark", "tab", "add a second", "Mark a class, to attach the lesson to more than one.", 2),
        ("role", "ctrl+r", "joins as", "Join as an incident, as caught or as a note.", 3),
        ("kind", "ctrl+t", "work or product", "Number the incident as work (W) or a product defect (P).", 4),
        ("new_key", "ctrl+y", "own key", "Take the next number even though the lesson cites a key."),
        ("new_class", "ctrl+n", "new class", "None fits: create a class from this lesson.", 2),
    ),
    scope(
        "platform", "When a local lesson names a platform",
        ("choose_class", "c", "class", "Attach it to a class.", 1),
        ("doctrine", "d", "all projects", "Make it doctrine: a rule for all projects.", 1),
        ("incidental", "l", "local anyway", "The word is incidental: keep it local, and record that.", 1),
    ),
    scope(
        "doctrine", "Writing doctrine, a rule for all projects",
        ("classes", "ctrl+l", "class", "Also list the lesson in a class.", 3),
        ("audience", "ctrl+t", "find projects", "Search all projects for those that the rule concerns.", 4),
    ),
    scope(
        "surface", "Saying where the rule will surface, and who is told",
        ("by_trigger", "0", "trigger", "L0: through a class's trigger. Left and right choose too.", 1),
        ("by_pointer", "1", "always loaded", "L1: as one line of the always-loaded rules.", 1),
        ("by_look_up", "2", "look-up", "L2: only on look-up, which leaves it unprotected.", 1),
        ("tick", "space", "tell", "Send the project under the cursor a notice, or not.", 1),
        ("next_project", "down j", "next project", "Move to the next project."),
        ("previous_project", "up k", "previous project", "Move to the previous project."),
    ),
    scope(
        "local", "Saying where a local lesson will surface",
        ("trigger", "0", "trigger", "L0: through a class's trigger, at the moment of risk.", 1),
        ("pointer", "1", "always loaded", "L1: as one line of the project's always-loaded rules.", 1),
        ("look_up", "l enter 2", "look-up", "L2: only on look-up, in the project's lessons. Unprotected.", 1),
    ),
    scope(
        "catalog", "Catalog",
        ("edit", "e enter", "edit", "Edit the class.", 1),
        ("new_class", "n", "new class", "Create a class.", 1),
        ("search", "/", "search", "Show only the classes with these words; typos are forgiven.", 1),
        ("verify", "v", "verify", "Send the class's examples through the installed hook.", 2),
        ("verify_all", "V", "verify all", "Send every class's examples through the installed hook."),
        ("backtest", "b", "backtest", "Replay your past conversations through all triggers.", 3),
        ("starter", "S", "starter classes", "Add or update the general classes that come with triggers.",
         0, "arming.starters:open_starters"),
        ("order", "o", "order", "Order by number, by incidents, or least protected first.", 3),
        ("clear", "escape", "back", "Drop the search, or go back to the Inbox."),
    ),
    scope(
        "editor", "In the class editor",
        ("add_trigger", "ctrl+t", "add trigger", "Give the class one more trigger.", 2),
    ),
    scope(
        "triggers", "In the editor's list of triggers and symptoms",
        ("open_trigger", "enter", "open", "Edit the trigger or symptom, or add one.", 1),
        ("remove_trigger", "delete x", "remove", "Remove the trigger or symptom.", 2),
    ),
    scope(
        "history", "History",
        ("undo_this", "x delete", "undo this", "Take back the decision under the cursor, however old.", 1),
        ("second_class", "+ =", "second class", "List this decision's incident in one more class.", 3),
        ("search", "/", "search", "Show only the decisions with these words.", 2),
        ("clear", "escape", "back", "Drop the search, or go back to the Inbox."),
    ),
]
# fmt: on
