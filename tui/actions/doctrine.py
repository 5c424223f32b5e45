"""Actions for doctrine, and where a rule surfaces."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "page", "",
        ("doctrine", "D", "Rules", "Go to the doctrine: the rules for all projects.",
         0, "doctrine.page:DoctrinePage"),
    ),
    scope(
        "rules", "Doctrine: the rules for all projects",
        ("to_trigger", "0", "trigger", "L0: let the rule surface through a class's trigger.", 1),
        ("to_pointer", "1", "always loaded", "L1: give the rule one line of the always-loaded rules.", 1),
        ("to_look_up", "2", "look-up", "L2: leave the rule to be found on look-up, unprotected.", 1),
        ("review", "r", "review", "Say where someone else's rule would surface.", 1),
        ("ask_advisor", "v", "advisor", "Have the advisor review the rule, shown its wording alone.", 4),
        ("shrink", "s", "shrink", "Shrink a rule that a verified trigger covers to a pointer.", 3),
        ("tell", "t", "tell", "Send further projects a notice of the rule.", 2),
        ("history", "h enter", "history", "Read the topic's commits, with what each changed.", 2),
        ("instructions", "i", "your own", "Go to your own rules, which your agents always load.", 1),
        ("search", "/", "search", "Show only the rules with these words, layer or review state.", 3),
        ("clear", "escape", "back", "Stop the advisor, drop the search, or go back to the Inbox."),
    ),
    scope(
        "audience", "Choosing the projects to tell",
        ("mark", "tab", "mark", "Mark a project, to tell more than one.", 1),
    ),
    scope(
        "ask_review", "Before a rule goes to the advisor",
        ("send", "y enter", "send", "Send this wording, and record the answer as the rule's review.", 1),
    ),
]
# fmt: on
