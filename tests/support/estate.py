"""A generated workspace of any size: projects with journals, and a catalog that lists some entries."""

import json
import random
from dataclasses import dataclass, field
from datetime import date, timedelta

from lessonloop.catalog.keys import Key, class_id
from lessonloop.core.base.home import INBOX, JOURNALS
from lessonloop.core.store.workspace import Workspace

START = date(2025, 1, 1)
WORDS = "export cache retry schema flag index token queue report deploy журнал сборка кодировка замер".split()  # noqa: SIM905
MEASURES = [(strength, scope) for strength in ("note", "rule", "hook") for scope in ("narrow", "class")]


@dataclass
class Estate:
    workspace: Workspace
    dates: dict = field(default_factory=dict)
    """Of every incident, by key; None for the one in twenty that has no date."""
    members: dict = field(default_factory=dict)
    """The keys that each class lists, by its id."""
    measured: dict = field(default_factory=dict)
    """The day of the one measure that two classes in three have, by id."""
    unlisted: list = field(default_factory=list)


def build_estate(folder, projects=10, classes=50, incidents=2000, listed=0.5, seed=0):
    """Projects go under `folder`, the rest into the current (scratch) home. `listed` is a share."""
    chance, estate = random.Random(seed), Estate(Workspace())
    estate.members = {class_id(number): [] for number in range(1, classes + 1)}
    names, ids = [f"project-{number}" for number in range(projects)], list(estate.members)
    journals = {(name, kind): [] for name in names for kind in JOURNALS}
    for number in range(incidents):
        name, kind = names[number % projects], chance.choice("WWP")
        key = Key(name, kind, len(journals[name, kind]) + 1)
        day = estate.dates[key] = START + timedelta(chance.randrange(365)) if chance.random() > 0.05 else None
        journals[name, kind].append(_entry(key, day, chance))
        (estate.members[chance.choice(ids)] if chance.random() < listed else estate.unlisted).append(key)
    for (name, kind), entries in journals.items():
        _write(folder / name / JOURNALS[kind], "\n".join(["# Incidents\n", *entries]))
        _write(folder / name / INBOX, "")
    sections = [_section(estate, identifier, chance) for identifier in ids]
    _write(estate.workspace.catalog_path, "\n".join(["# Error classes\n", *sections]))
    lines = (f"{name} = {json.dumps(str(folder / name))}\n" for name in names)
    _write(estate.workspace.config_path, "format = 1\n\n[projects]\n" + "".join(lines))
    return estate


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _words(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def _entry(key, day, chance):
    return (
        f"### {key.label} — {_words(chance, 6)}\n"
        + (f"- **Date**: {day}\n" if day else "")
        + f"- **Symptom**: {_words(chance, 14)}\n- **Root cause**: {_words(chance, 18)}\n"
        + "- **Owner / status**: agent / CLOSED\n"
    )


def _section(estate, identifier, chance):
    keys = ",\n".join(map(str, estate.members[identifier])) or "None yet."
    machine = ""
    if chance.random() < 2 / 3:
        day = estate.measured[identifier] = START + timedelta(chance.randrange(365))
        strength, scope = chance.choice(MEASURES)
        measure = f'[[measure]]\ndate = {day}\nstrength = "{strength}"\nscope = "{scope}"'
        machine = f"```toml lessonloop\n{measure}\n```\n\n"
    return (
        f"## {identifier} — {_words(chance, 5)}\n\n**Statement.** {_words(chance, 16)}.\n\n"
        f"**Manifestations.** {keys}\n\n**Trigger-signature.** None.\n\n{machine}"
        f"**Question.** {_words(chance, 7)}?\n\n**Current measure.** {_words(chance, 5)}.\n\n"
        "**Status.** OPEN\n"
    )
