"""Actions for the scan and its findings."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "app", "",
        ("scan", "F", "find mistakes", "Find repeated mistakes in past conversations, or stop that scan.",
         0, "importing.scanning:toggle_scan"),
    ),
    scope(
        "inbox", "",
        ("prevent", "f", "fix it", "Fix a mistake that the scan found. You see first what will change."),
        ("occurrences", "o", "real calls", "See the real calls around each occurrence of a mistake."),
        ("more", "m", "more mistakes", "Bring the scan's next best findings into the inbox."),
        ("edit", "e", "edit", "Reword the lesson."),
    ),
    scope(
        "welcome", "At the first start",
        ("scan", "enter F", "find my agent's mistakes", "Scan the past conversations.", 1),
    ),
    scope(
        "connect", "When a new trigger has no hook to act through",
        ("install", "y", "install the hook", "Install the hook now.", 1),
        ("later", "n", "later", "Leave it for later. Until then no call is paused.", 1),
    ),
]
# fmt: on
