import tempfile
from pathlib import Path

import click


@click.command("demo")
def command() -> None:
    """Open the workbench on a throwaway sample workspace."""
    from lessonloop.core.demo.workspace import build_demo, confine_to
    from lessonloop.tui.launch import open_workbench

    with tempfile.TemporaryDirectory(prefix="lessonloop-demo-", ignore_cleanup_errors=True) as folder:
        confine_to(Path(folder))
        open_workbench(build_demo(Path(folder)), subtitle="demo")
