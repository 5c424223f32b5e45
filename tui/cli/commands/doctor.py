import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.doctor.examination import examine, forget_faults
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("doctor")
@click.option("--clear", is_flag=True, help="First forget the hook's past failures and time-outs.")
@common_options
def command(call: Invocation, clear: bool) -> None:
    """Check that the hook is installed, alive and heard from, and list the catalog's defects.

    Exits with 1 if it finds anything.
    """
    if clear:
        forget_faults(call.workspace)
    examination = examine(call.workspace)
    findings = examination.findings
    by_fix: dict[str, list[str]] = {}
    for finding in findings:
        by_fix.setdefault(finding.fix, []).append(finding.problem)
    lines = [line for fix, problems in by_fix.items() for line in ("", *problems, f"  Fix: {fix}")]
    call.report(
        [
            {"problem": each.problem, "fix": each.fix, "area": each.area, "class": each.class_id or None}
            for each in findings
        ],
        [examination.summary, *(lines or ["No problems found."])],
    )
    if findings:
        raise Refusal(f"{len(findings)} problem{'s' * (len(findings) > 1)} found.")
