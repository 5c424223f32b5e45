"""Actions for the rules that agents always load."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "page", "",
        ("instructions", "N", "Instructions", "Go to the rules that your agents always load.",
         0, "instructions.page:InstructionsPage"),
    ),
    scope(
        "instructions", "Instructions",
        ("arm", "a", "arm", "Turn the rule into a class with its drafted trigger.", 1),
        ("shrink", "s", "shrink", "Shrink a rule whose class has held to a pointer.", 2),
        ("edit", "e", "edit", "Correct the rule in its file, or remove it.", 2),
        ("filter", "f", "all rules", "Show all rules, or only those to act on.", 1),
        ("project", "p", "project", "Choose another project.", 2),
        ("advise", "v", "advisor", "Have the advisor draft a trigger for the rule, or for a file.", 3),
        ("open_class", "enter", "class", "Show the rule's class in the Catalog."),
        ("search", "/", "search", "Show only the rules with these words.", 4),
        ("clear", "escape", "back", "Stop the advisor, drop the search, or go back to the Inbox."),
    ),
    scope(
        "ask_drafts", "Before instructions go to the advisor",
        ("send", "y enter", "send", "Send them. Its drafts are then tried on your past conversations.", 1),
    ),
]
# fmt: on
