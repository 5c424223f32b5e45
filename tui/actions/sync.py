"""Actions for sharing the references."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "app", "",
        ("sync", "Y", "sync", "Pull and push the references through their git remote.",
         0, "dialogs.sync:start"),
    ),
    scope(
        "renumber", "When two classes have one number",
        ("renumber", "y", "renumber", "Give your unpublished class the next free number, and sync.", 1),
    ),
    scope(
        "push", "Before others' commits are pushed",
        ("push_all", "y", "push", "Push these commits along with ours.", 1),
    ),
]
# fmt: on
