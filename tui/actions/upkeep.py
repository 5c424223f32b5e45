"""Actions for upkeep."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "app", "",
        ("upkeep", "U", "upkeep", "Run the upkeep that is due, and show how each task went.",
         0, "upkeep.dialog:open_upkeep"),
    ),
    scope(
        "upkeep", "In Upkeep",
        ("run_all", "r", "run everything", "Run every task again, also those that are not due.", 1),
    ),
]
# fmt: on
