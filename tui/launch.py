"""Starting the workbench, and leaving it with everything written."""

import gc
import sys

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.workspace import Workspace


def open_workbench(workspace: Workspace, project: str | None = None, subtitle: str = "") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The workbench needs a terminal. `lessonloop --help` lists the commands for scripts.")
    # Starting makes many objects and no garbage, and going over them all would later stall a key.
    gc.disable()
    from lessonloop.tui.app import Workbench

    # A busy thread hands the interpreter back this often, so that matching cannot hold up a key.
    sys.setswitchinterval(0.0005)
    app = Workbench(workspace, project, subtitle)
    try:
        app.run(auto_pilot=_resume_collecting)
    finally:
        failures = app.background.drain()
    if failures:
        raise Refusal("\n".join(map(str, failures)))
    sys.exit(app.return_code)


async def _resume_collecting(pilot: object) -> None:
    """Runs once the first frame is drawn."""
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
