import click

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.doctor.examination import examine, forget_faults
from lessonloop.core.guard.install.installer import install
from lessonloop.core.guard.install.status import clients_in_use
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, home_options


@click.command("doctor")
@click.option("--clear", is_flag=True, help="First forget the hook's past failures and time-outs.")
@home_options
def command(call: Invocation, clear: bool) -> None:
    """List what is broken, and how to mend it.

    Checks that the hook is installed, alive and heard from, then the files and the catalog.
    On a terminal it offers to update a hook entry of an earlier release. Exits with 1 if it finds anything.
    """
    # Unlike other commands, it goes on when the settings or the log cannot be read, and reports that.
    workspace = call.open()
    call.settle(workspace)
    if clear:
        forget_faults(workspace)
    if call.may_ask:
        _offer_updates(call, workspace)
    examination = examine(workspace)
    diagnoses = examination.diagnoses
    by_fix: dict[str, list[str]] = {}
    for diagnosis in diagnoses:
        by_fix.setdefault(diagnosis.fix, []).append(diagnosis.problem)
    lines = [line for fix, problems in by_fix.items() for line in ("", *problems, f"  Fix: {fix}")]
    call.report(
        [
            {"problem": each.problem, "fix": each.fix, "area": each.area, "class": each.class_id or None}
            for each in diagnoses
        ],
        [*examination.summary.splitlines(), *(lines or ["No problems found."])],
    )
    if call.as_json:
        call.warn(*(hook.advice for hook in examination.hooks if hook.advice))
    if diagnoses:
        raise Refusal(f"{counted(len(diagnoses), 'problem')} found.")


def _offer_updates(call: Invocation, workspace: Workspace) -> None:
    for status in (each for each in clients_in_use(workspace) if each.outdated):
        call.warn(status.outdated)
        if click.confirm("Update it now?", default=True, err=True):
            try:
                install(workspace, status.client)
            except Refusal as refusal:
                call.warn(str(refusal))
            else:
                call.warn(f"Updated. {status.client.after_install}")
