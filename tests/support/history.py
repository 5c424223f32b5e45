"""Catalogs with measures, and journals that date their incidents."""

from support.hook import write_catalog

TRIGGER = """[[trigger]]
on = "before_tool"
tools = ["shell"]
pattern = '--force\\b'
mode = "pause"
fires = ["python reindex.py --force"]
quiet = ["python reindex.py --help"]"""


def measure(when, strength="hook", scope="narrow"):
    """`when` is a date, or the key that the measure comes after."""
    placed = f'after = "{when}"\n' if ":" in when else f"date = {when}\n" if when else ""
    return f'[[measure]]\n{placed}strength = "{strength}"\nscope = "{scope}"'


def section(number, manifestations, *tables, status="OPEN", signature="None."):
    machine = "```toml lessonloop\n" + "\n\n".join(tables) + "\n```\n\n" if tables else ""
    return (
        f"## C-{number:03} — Cause {number}\n\n**Statement.** Something is taken on trust.\n\n"
        f"**Manifestations.** {manifestations}\n\n**Trigger-signature.** {signature}\n\n{machine}"
        f"**Question.** Is cause {number} ruled out?\n\n**Current measure.** Some.\n\n**Status.** {status}\n"
    )


def catalog(site, *sections):
    write_catalog(site.catalog_path, *sections)


def journal(folder, days, name="work-incidents.md"):
    """`days` gives each entry's date, or an empty string, by its heading's id."""
    entries = (
        f"### {label} — It broke\n" + f"- **Date**: {day}\n" * bool(day) + "- **Lesson**: Look first.\n"
        for label, day in days.items()
    )
    (folder / "audit" / name).write_bytes("\n".join(entries).encode())
