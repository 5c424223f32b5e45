"""A workspace after long use: decisions with their log, journals and catalog, and a long inbox."""

import json
import random
from datetime import date, timedelta

from lessonloop.catalog.keys import Key, class_id
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.home import JOURNALS
from lessonloop.core.store.decision_log import Sorted
from lessonloop.core.store.inbox.parse import parse_inbox
from lessonloop.core.store.journals import writing
from lessonloop.core.store.projects import register
from lessonloop.core.store.steps import Append, ChangeClass
from lessonloop.core.store.workspace import Workspace
from support.site import git

DECISIONS, LESSONS, CLASSES = 20_000, 100_000, 2_000
START = date(2025, 1, 1)


def build_aged(folder, share):
    """One project, in the current (scratch) home, with `share` of the sizes above.

    Every second decision adds an incident, one in ten of them to the first class. Each stores its whole class
    twice, as release 0.1.0 did. The open lessons end with `mark0x`, `mark1x` and so on.
    """
    decisions, lessons, classes = (round(size * share) for size in (DECISIONS, LESSONS, CLASSES))
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("etaoinshrdlucmfpg", k=chance.randint(3, 10))) for _ in range(5000)]

    def words(count):
        return " ".join(vocabulary[int(len(vocabulary) * chance.random() ** 3)] for _ in range(count))

    workspace = Workspace()
    (folder / "shop").mkdir()
    inbox = workspace.inbox(register(workspace, folder / "shop")).path
    days = [START + timedelta(row * 365 // lessons) for row in range(lessons)]
    items = (
        f"- [{'x' if row < decisions else ' '}] expected {words(7)} → got {words(9)} → {words(4)} "
        f"mark{row - decisions}x <!-- {days[row]} -->\n"
        for row in range(lessons)
    )
    inbox.write_bytes("".join(items).encode())
    templates = [_template(number, words) for number in range(1, classes + 1)]
    listed, entries = [[] for _ in templates], []

    def section(place):
        return templates[place].replace("None yet.", ",\n".join(listed[place]) or "None yet.", 1)

    with workspace.log.path.open("w", encoding="utf-8") as log:
        sorted_ones = list(parse_inbox("shop", inbox.read_bytes()).lessons.values())[:decisions]
        for number, (lesson, day) in enumerate(zip(sorted_ones, days, strict=False), 1):
            begun, key = {"action": "trash", "summary": "trash"}, ""
            if number % 2:
                place = 0 if chance.random() < 0.1 else chance.randrange(classes)
                key, named = Key("shop", "W", len(entries) + 1), [class_id(place + 1)]
                before = section(place)
                listed[place].append(f"{key} ({day})")
                entries.append(writing.entry(key, day, lesson.text, named, "incident", "en"))
                steps = [
                    Append(project="shop", file=JOURNALS["W"], block=f"{entries[-1]}\n", lead="\n"),
                    ChangeClass(before=before, after=section(place)),
                ]
                begun = {"action": "class", "summary": f"class {named[0]} ← {key}", "classes": named}
                begun["steps"] = [step.record() for step in steps]
            begun["lessons"] = [Sorted(lesson.id, "shop", lesson.text, str(key), lesson.stamp)._asdict()]
            records = [
                {"event": "begun", "format": 1, "at": f"{day}T12:00:00+00:00", **begun},
                {"event": "done"},
            ]
            if key:
                records.append({"event": "commit", "commit": f"{number:040x}", "note": ""})
            log.writelines(
                json.dumps({"number": number, **each}, ensure_ascii=False) + "\n" for each in records
            )
    (folder / "shop" / JOURNALS["W"]).write_bytes("\n\n".join(["# Incidents", *entries]).encode() + b"\n")
    workspace.references.mkdir(parents=True)
    workspace.catalog_path.write_bytes("\n\n".join(map(section, range(classes))).encode() + b"\n")
    for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "The catalog")):
        git(workspace.references, *command)
    return workspace


def _template(number, words):
    """Every fourth class has a trigger and a measure."""
    draft = ErrorClass.draft("en", title=words(7), statement=words(45), question=f"{words(8)}?")
    if number % 4 == 1:
        trigger = f"[[trigger]]\non = 'before_tool'\ntools = ['shell']\npattern = 'tool{number} --force'"
        measure = f"[[measure]]\ndate = {START}\nstrength = 'hook'\nscope = 'narrow'"
        draft = draft.with_value("machine", f"{trigger}\n\n{measure}")
    return draft.numbered(class_id(number)).source
