import sys

import click

from lessonloop.catalog.document import read_section
from lessonloop.catalog.keys import parse_key
from lessonloop.catalog.manifestations import Role
from lessonloop.catalog.markdown import printable
from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import protection_of
from lessonloop.core.classes.editing import add_second_class, create_class, replace_class
from lessonloop.tui.cli import measures
from lessonloop.tui.cli.classes import change_class, report_class
from lessonloop.tui.cli.invocation import Invocation, common_options, read_input
from lessonloop.tui.cli.parameters import class_argument, role_option


@click.group("class", commands=measures.COMMANDS)
@common_options
def command(call: Invocation) -> None:
    """Read and change the catalog's classes."""


def _described(error_class: ErrorClass) -> dict[str, object]:
    def keys(role: Role) -> list[str]:
        entries = (entry for entry in error_class.manifestations if entry.role == role)
        return list(dict.fromkeys(str(key) for entry in entries for key in entry.keys))

    return {
        "id": error_class.id,
        "title": error_class.title,
        "statement": error_class.statement,
        "question": error_class.question,
        "status": error_class.status or None,
        "protection": protection_of(error_class).name.lower(),
        "merged_into": error_class.heir or None,
        "measures": [
            {name: str(value) for name, value in measure.table().items()}
            for measure in measures_of(error_class)
        ],
        "incidents": keys("incident"),
        "caught": keys("caught"),
        "notes": keys("note"),
        "hash": error_class.hash,
    }


@command.command("list")
@common_options
def list_classes(call: Invocation) -> None:
    """List the classes; with --project, those that cite it."""
    classes = [
        each for each in call.workspace.catalog().classes if not call.project or each.cites(call.project)
    ]
    if not (classes or call.as_json):
        call.warn(f"No classes in {call.workspace.catalog_path}.")
    call.report(list(map(_described, classes)), map(_line, classes))


def _line(listed: ErrorClass) -> str:
    protection = protection_of(listed).name.lower()
    return f"{listed.id}  {listed.status or '?':14} {protection:8} {len(listed.incidents):3}  {listed.title}"


@command.command()
@class_argument
@common_options
def show(call: Invocation, identifier: str) -> None:
    """Print a class as Markdown. --json adds the hash that `replace --if-match` takes."""
    found = call.workspace.catalog().get(identifier)
    if call.as_json:
        call.report({**_described(found), "markdown": f"{found.source}\n"}, ())
    else:
        # A pipe gets the very bytes, so that it can give them back to `replace`.
        click.echo(printable(found.source) if sys.stdout.isatty() else found.source, color=True)


@command.command()
@common_options
def new(call: Invocation) -> None:
    """Add the class on standard input, under the next id."""
    report_class(call, create_class(call.workspace, read_section(read_input())))


@command.command()
@class_argument
@click.option("--if-match", metavar="HASH", help="Refuse unless the class still has this hash.")
@common_options
def replace(call: Invocation, identifier: str, if_match: str | None) -> None:
    """Replace a class with the one on standard input."""
    change_class(call, identifier, replace_class, identifier, read_section(read_input()), if_match)


@command.command()
@class_argument
@click.argument("keys", metavar="KEY...", nargs=-1, required=True)
@role_option
@common_options
def join(call: Invocation, identifier: str, keys: tuple[str, ...], role: Role | None) -> None:
    """List incidents that already have a KEY in one more class."""
    change_class(
        call,
        identifier,
        add_second_class,
        identifier,
        list(dict.fromkeys(map(parse_key, keys))),
        role or "incident",
    )
