from pathlib import Path

import click

from lessonloop.core.store.projects import register
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import PATH


@click.command("init")
@click.argument("folder", metavar="[DIR]", default=".", type=PATH)
@click.option("--name", help="Letters, digits, `.`, `_` and `-`. Default: the folder's name, made unique.")
@click.option("--starter", is_flag=True, help="Add the starter classes, after any that the catalog has.")
@common_options
def command(call: Invocation, folder: Path, name: str | None, starter: bool) -> None:
    """Register a folder as a project."""
    from lessonloop.core.workbench.setup import first_steps, set_import_prompt_pending

    project = register(call.workspace, folder, name)
    inbox = call.workspace.inbox(project).path
    data: dict[str, object] = {"name": project.name, "folder": str(project.folder), "inbox": str(inbox)}
    lines = [f"{project.name} is registered. Its inbox is {inbox}"]
    if starter:
        from lessonloop.catalog.starter.updating import updates_for
        from lessonloop.core.classes.starter import add_starter, similar_class_notes

        decision = add_starter(call.workspace)
        data["starter"] = decision.classes if decision else []
        data["twins"] = decision.details["twins"] if decision else {}
        if decision:
            call.warn(*filter(None, [decision.commit_note]))
            lines.append(f"Added {decision.summary}. `lessonloop undo` takes them out again.")
            lines += similar_class_notes(decision)
            lines.append("They act once the hook is in place: `lessonloop hooks install`.")
        else:
            lines.append("The catalog already has the starter classes.")
        data["updates"] = updates = [each.old.id for each in updates_for(call.workspace.catalog())]
        if updates:
            lines.append(f"{', '.join(updates)}: there is a newer version. See `lessonloop starters`.")
    set_import_prompt_pending(call.workspace)
    found = first_steps(call.workspace, [project], whole=False).found
    data["importable"] = [{"path": str(batch.path), "lessons": len(batch.lessons)} for batch in found]
    if found:
        lines.append("Lessons to import, with `lessonloop import PATH` or when the workbench offers them:")
        lines += [f"{len(batch.lessons):6,}  {batch.path}" for batch in found]
    call.report(data, lines)
