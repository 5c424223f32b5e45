"""Actions that many screens share."""

from lessonloop.tui.actions.action import scope

# fmt: off
SCOPES = [
    scope(
        "app", "On every page",
        ("undo", "u", "undo", "Take back the last decision. Press again to go further back.", 2),
        ("next_page", "tab ]", "next page", "Go to the next page.", 4),
        ("previous_page", "shift+tab [", "previous page", "Go to the previous page."),
        ("problems", "!", "problems", "Show what is wrong in the files, the commits and the hook."),
        ("commit", "R", "retry commits", "Try again the commits that failed."),
        ("restore", "ctrl+o", "restore", "Write again the decisions that git took out of the files."),
        ("projects", "P", "add projects", "Register a folder, or those of projects the catalog cites.",
         0, "importing.projects:ask_for_projects"),
        ("theme", "T", "dark or light", "Switch between the dark and the light theme."),
        ("palette", "ctrl+p :", "commands", "Find any action by name."),
        ("help", "? f1", "help", "Show the keys of this screen.", 1),
        ("quit", "q ctrl+q", "quit", "Leave, once every decision is written.", 5),
    ),
    scope(
        "page", "Going to a page",
        ("inbox", "I", "Inbox", "Go to the open lessons.", 0, "inbox.page:InboxPage"),
        ("catalog", "C", "Catalog", "Go to the classes.", 0, "classes.page:CatalogPage"),
        ("history", "H", "History", "Go to the decisions and commits.", 0, "history.page:HistoryPage"),
    ),
    scope(
        "list", "In a list",
        ("down", "down j", "down", "Move to the next row."),
        ("up", "up k", "up", "Move to the previous row."),
        ("page_down", "pagedown", "page down", "Move a screenful down."),
        ("page_up", "pageup", "page up", "Move a screenful up."),
        ("first", "home", "first", "Move to the first row."),
        ("last", "end G", "last", "Move to the last row."),
    ),
    scope(
        "detail", "Beside a list",
        ("down", "J shift+down", "read on", "Scroll the text beside the list down."),
        ("up", "K shift+up", "read back", "Scroll the text beside the list up."),
    ),
    scope(
        "search", "While filtering",
        ("keep_search", "enter tab", "keep", "Keep the filter and go back to the list.", 1),
        ("clear_search", "escape", "clear", "Drop the filter.", 1),
    ),
    scope(
        "dialog", "In every dialog",
        ("cancel", "escape ctrl+q", "back", "Close the dialog. It asks before dropping typed text.", 1),
        ("help", "f1 ?", "help", "Show the keys of this dialog.", 3),
    ),
    scope(
        "form", "In a form",
        ("next_field", "tab", "next field", "Go to the next field.", 2),
        ("previous_field", "shift+tab", "previous field", "Go to the previous field."),
        ("advance", "enter", "next or save", "Go to the next field; in the last one, save."),
        ("new_line", "ctrl+j shift+enter", "new line", "Start a new line in a long field."),
        ("save", "ctrl+s f2", "save", "Check the form and save it.", 1),
    ),
    scope(
        "picker", "In a picker",
        ("choose", "enter", "choose", "Take the row under the cursor.", 1),
    ),
    scope(
        "discard", "Before typed text is dropped",
        ("discard", "y", "discard it", "Close the form and drop what was typed.", 1),
        ("cancel", "n", "keep editing", "Go back to the form.", 1),
    ),
]
# fmt: on
