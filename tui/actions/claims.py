"""Actions for the Ledger and checks."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "page", "",
        ("ledger", "L", "Ledger", "Go to agents' claims and their evidence.", 0, "ledger.page:LedgerPage"),
    ),
    scope(
        "app", "",
        ("checks", "X", "checks", "Read and trust checks, and accept the blocks that came by sync.",
         0, "checks.dialog:open_checks"),
    ),
    scope(
        "ledger", "In the Ledger",
        ("false_alarm", "f", "false alarm", "Mark a contradicted claim as a false alarm, or unmark it.", 1),
        ("undo_mark", "u", "undo", "Take back the last mark made on this page."),
        ("verdict", "v", "verdict", "Show the contradicted, the confirmed, the false alarms, or all.", 2),
        ("project", "p", "project", "See the tally of each project, and show one.", 2),
        ("agent", "a", "agent", "See the tally of each agent, and show one.", 2),
        ("search", "/", "filter", "Show only the claims with these words in them or in their evidence.", 3),
        ("condense", "c", "condense", "Turn what repeated in the last week into lessons.", 4),
        ("clear", "escape", "back", "Drop the filters, or go back to the Inbox."),
    ),
    scope(
        "checks", "Among checks and synced blocks",
        ("consent", "y", "trust or accept", "Trust the check as it is shown, or accept the block.", 1),
        ("revoke", "n", "revoke", "Take back your trust in the check.", 2),
        ("run", "r", "run", "Run the trusted check now, in each of its projects.", 2),
    ),
]
# fmt: on
