"""Jobs that both the user's own hooks and ours do, or that neither does any more."""

from collections.abc import Iterator

from lessonloop.catalog.errors import Refusal
from lessonloop.core.doctor.finding import Finding
from lessonloop.core.guard.install.handover import switched_off
from lessonloop.core.guard.install.rivals import HOW_TO_CHOOSE, JOBS, doublings, is_ours_on, rivals
from lessonloop.core.guard.install.status import install_status
from lessonloop.core.store.workspace import Workspace

_BOTH_ON = "Run `lessonloop hooks install --switch-off neither`."


def findings(workspace: Workspace) -> Iterator[Finding]:
    try:
        off = switched_off(workspace)
    except Refusal as refusal:
        yield Finding("hook", str(refusal), "Until then the hook cannot be uninstalled.")
        return
    status = install_status(workspace)
    if not status.installed:
        if off["theirs"]:
            problem = f"{', '.join(off['theirs'])} gave way to our hook, which is no longer installed."
            yield Finding("hook", problem, "Run `lessonloop hooks uninstall` to put yours back.")
        return
    for rival in [] if status.off else doublings(workspace):
        yield Finding("hook", f"A job is doubled. {rival}", HOW_TO_CHOOSE)
    present = {rival.job.script for rival in rivals(workspace)}
    for job in JOBS:
        if job.setting.name in off["ours"] and job.script not in present and not is_ours_on(workspace, job):
            problem = f"No hook {job.duty}: ours gave way to {job.script}, which is gone from the settings."
            yield Finding("hook", problem, _BOTH_ON)
