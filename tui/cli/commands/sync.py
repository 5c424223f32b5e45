from dataclasses import asdict

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.tui.cli.invocation import Invocation, home_options


@click.command("sync")
@click.option("--renumber", is_flag=True, help="Move your unpublished class if the remote took its number.")
@click.option("--push-all", is_flag=True, help="Also push commits that lessonloop did not make.")
@home_options
def command(call: Invocation, renumber: bool, push_all: bool) -> None:
    """Pull and push the references through their git remote."""
    from lessonloop.core.spread.sync.merging import NumberClash
    from lessonloop.core.spread.sync.run import sync

    def agreed(facts: list[str], question: str) -> bool:
        if not call.may_ask:
            return False
        call.warn(*facts)
        return click.confirm(question, err=True)

    try:
        synced = sync(call.workspace, renumber=renumber, push_all=push_all)
    except NumberClash as clash:
        if not agreed(clash.clashes, f"Move your unpublished {clash.offer}?"):
            raise
        synced = sync(call.workspace, renumber=True, push_all=push_all)
    foreign = ["lessonloop did not make these commits:", *(f"  {line}" for line in synced.foreign)]
    if synced.foreign and agreed(foreign, "Push them too?"):
        again = sync(call.workspace, push_all=True)
        synced.pulled, synced.pushed, synced.foreign = synced.pulled + again.pulled, again.pushed, []
        synced.remarks = list(dict.fromkeys([*synced.remarks, *again.remarks]))
    call.report(asdict(synced), [synced.summary, *synced.remarks])
    if synced.foreign:
        raise Refusal("\n".join([*foreign, "Nothing was pushed. `lessonloop sync --push-all` pushes them."]))
