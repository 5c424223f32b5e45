"""Actions for a model's second opinion."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "inbox", "",
        ("advise", "v", "advice", "Ask a model about the marked lessons, or all shown. Press again to stop.",
         3, "inbox.advice.asking:advise"),
        ("review_trash", "V", "review trash", "Look over the lessons advised as trash, and drop them.",
         6, "inbox.advice.review:review_trash"),
        ("advisor", "A", "advisor", "Choose the advisor, see what is sent to it, or switch it off.",
         0, "inbox.advice.asking:open_settings"),
    ),
    scope(
        "review", "Reviewing advised trash",
        ("accept", "t", "trash the ticked", "Trash the ticked lessons, as one decision with one undo.", 1),
        ("tick", "space", "tick", "Tick or untick the lesson; on a heading, its whole group.", 1),
    ),
    scope(
        "sending", "Before many lessons are sent",
        ("send", "y", "send", "Send them, in batches. You can stop at any time.", 1),
    ),
]
# fmt: on
