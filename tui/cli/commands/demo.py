import tempfile
from pathlib import Path

import click


@click.command("demo")
def command() -> None:
    """Try the workbench on a throwaway sample."""
    from lessonloop.core.demo.history import write_history
    from lessonloop.core.demo.workspace import build_demo, confine_to
    from lessonloop.tui.launch import open_workbench

    with tempfile.TemporaryDirectory(prefix="lessonloop-demo-", ignore_cleanup_errors=True) as folder:
        confine_to(Path(folder))
        workspace = build_demo(Path(folder))
        write_history(workspace)
        open_workbench(workspace, subtitle="demo")
