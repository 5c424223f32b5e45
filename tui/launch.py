"""Starting the workbench, and leaving it with everything written."""

import sys

from lessonloop.catalog.errors import Refusal
from lessonloop.core.workspace import Workspace


def open_workbench(workspace: Workspace, project: str | None = None, subtitle: str = "") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The workbench needs a terminal. `lessonloop --help` lists the commands for scripts.")
    from lessonloop.tui.app import Workbench

    # A busy thread hands the interpreter back this often, so that matching cannot hold up a key.
    sys.setswitchinterval(0.0005)
    app = Workbench(workspace, project, subtitle)
    try:
        app.run()
    finally:
        failures = app.background.drain()
    if failures:
        raise Refusal("\n".join(map(str, failures)))
    sys.exit(app.return_code)
