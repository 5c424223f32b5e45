"""Puts the lessons of a report into the inbox."""

from lessonloop.core.session.context import Context


def run(context: Context) -> None:
    report = context.call.report.lower()
    # Most answers have none, and are spared the loading of the workspace.
    if "lesson" in report or "урок" in report:
        from lessonloop.core.capture.capturing import capture

        capture(context)
