"""What the shell offers for names that come from the workspace."""

from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line, printable
from lessonloop.core.store.workspace import Workspace

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def _offering(names: Callable[[Workspace], Iterable[tuple[str, str]]]) -> Completer:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        try:
            return [
                CompletionItem(name, help=printable(one_line(about[:80])))
                for name, about in names(Workspace())
                if name.casefold().startswith(typed.casefold())
            ]
        except Refusal:
            return []

    return complete


def _lessons(workspace: Workspace) -> Iterable[tuple[str, str]]:
    from lessonloop.core.store.open_lessons import open_lessons

    return ((each.id, each.text) for each in open_lessons(workspace).lessons)


PROJECTS = _offering(lambda workspace: ((each.name, str(each.folder)) for each in workspace.projects()))
CLASSES = _offering(lambda workspace: ((each.id, each.title) for each in workspace.catalog().classes))
LESSONS = _offering(_lessons)
