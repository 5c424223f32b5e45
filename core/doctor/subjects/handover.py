"""Jobs that both the user's own hooks and ours do, or that neither does any more."""

from collections.abc import Iterator

from lessonloop.catalog.errors import Refusal
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.guard.install.handover import switched_off
from lessonloop.core.guard.install.status import install_status
from lessonloop.core.guard.install.user_hooks import (
    HOW_TO_CHOOSE,
    JOBS,
    doubled_hooks,
    is_ours_on,
    user_hooks,
)
from lessonloop.core.store.workspace import Workspace

_BOTH_ON = "Run `lessonloop hooks install --switch-off neither`."


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        off = switched_off(workspace)
    except Refusal as refusal:
        yield Diagnosis("hook", str(refusal), "Until then the hook cannot be uninstalled.")
        return
    status = install_status(workspace)
    if not status.installed:
        if off["theirs"]:
            problem = f"{', '.join(off['theirs'])} gave way to our hook, which is no longer installed."
            yield Diagnosis("hook", problem, "Run `lessonloop hooks uninstall` to put yours back.")
        return
    for user_hook in [] if status.off else doubled_hooks(workspace):
        yield Diagnosis("hook", f"A job is doubled. {user_hook}", HOW_TO_CHOOSE)
    present = {user_hook.job.script for user_hook in user_hooks(workspace)}
    for job in JOBS:
        if job.setting.name in off["ours"] and job.script not in present and not is_ours_on(workspace, job):
            problem = f"No hook {job.duty}: ours gave way to {job.script}, which is gone from the settings."
            yield Diagnosis("hook", problem, _BOTH_ON)
