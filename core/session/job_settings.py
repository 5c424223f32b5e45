"""Settings of the hook's jobs that the installer reads too."""

from lessonloop.core.store.config import Setting

SHORT_BRIEF = 600
LESSONS_REQUEST = Setting(
    "lessons_request",
    "add",
    f"For a brief over {SHORT_BRIEF} characters with no request for lessons: add one, deny, or off.",
    ("add", "deny", "off"),
)
REMINDER = Setting(
    "reminder", True, "With each prompt, tell the agent of unsorted lessons and of overdue or failed upkeep."
)
