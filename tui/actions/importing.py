"""Actions for importing lessons."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "app", "",
        ("import", "O", "import", "Import lessons from the projects' files, or from a path, with a preview.",
         0, "importing.flow:ask_to_import"),
        ("set_up", "W", "get started", "Install the hook and add the starter classes, if they are missing.",
         0, "importing.flow:ask_to_set_up"),
    ),
    scope(
        "offer", "While importing or getting started",
        ("confirm", "enter", "go ahead", "Carry out the ticked rows.", 1),
        ("toggle_step", "space x", "tick", "Tick the row under the cursor, or untick it.", 1),
        ("path", "p", "from a path", "Preview another file or folder.", 1),
    ),
    scope(
        "handover", "When a hook of yours does one of our jobs",
        ("theirs", "y", "yours off", "Take yours out of the client's settings.", 1),
        ("ours", "o", "ours off", "Leave these jobs to yours. The rest of ours still acts.", 1),
        ("neither", "b", "keep both", "Run both.", 1),
    ),
]
# fmt: on
