"""Ten times the input should cost about ten times the time: on hostile text, big groups and a long log."""

import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.manifestations import read_manifestations
from lessonloop.catalog.markdown import as_text
from lessonloop.core.base.secrets import mask
from lessonloop.core.store.inbox.parse import parse_inbox
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.core.triage.undo import undo
from support.isolation import isolate
from support.site import Site

READERS = {
    "inbox": lambda text: parse_inbox("shop", f"- [ ] {text}".encode()),
    "catalog": lambda text: (Catalog(text).summary, Catalog(text).highest_number),
    "manifestations": read_manifestations,
    "escaping": partial(as_text, is_field=bool),
    "secrets": mask,
}
REPEATED = [" ", "`", "(", "\n```a", "\n<!--", "<!-- C-1 ", "\n|-|", "a- [ ] ", "\n  a- [ ] b", "a:W-1 (;"]
REPEATED += ["source=", "password: ", "://a:", "sk-", "eyJ", "curl ", "echo ", "_pw ", "token for ", "ldap "]


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def show(name, small, large):
    print(f"{name:44} {small:7.3f} s {large:7.3f} s {large / small:5.1f}x", flush=True)


def hostile_text():
    for name, reader in READERS.items():
        times = {
            piece: [
                seconds(reader, f"\n``` <!-- a{piece * (size // len(piece))}x") for size in (10**4, 10**5)
            ]
            for piece in REPEATED
        }
        slowest = max(times, key=lambda piece: times[piece][1])
        show(f"{name}, 100 kB, slowest: {slowest!r}", *times[slowest])


def sort_and_undo(folder, sorting, size):
    isolate(folder)
    site = Site(folder)
    lessons = site.append(*(f"expected {number} → got more → workaround less" for number in range(size)))
    return seconds(lambda: (sort(site.workspace, lessons, sorting), undo(Workspace())))


def decide_after(folder, size):
    isolate(folder)
    site = Site(folder)
    with site.workspace.log.path.open("w") as log:
        for number in range(1, size + 1):
            lesson = {"id": str(number), "project": "shop", "text": "old", "key": f"shop:W-{number:03}"}
            begun = {
                "event": "begun",
                "number": number,
                "action": "class",
                "summary": "",
                "lessons": [lesson],
            }
            print(json.dumps(begun), json.dumps({"event": "done", "number": number}), sep="\n", file=log)
    return seconds(sort, Workspace(), site.append("new"), Sorting("class", ("C-001",)))


def main(root):
    hostile_text()
    for sorting in (Sorting("trash"), Sorting("local"), Sorting("doctrine", ("C-001",), topic="t")):
        times = (sort_and_undo(root / f"{sorting.bucket}{size}", sorting, size) for size in (1000, 10_000))
        show(f"{sorting.bucket} and undo, 10,000 lessons", *times)
    show("start and sort, 20,000 decisions", *(decide_after(root / str(n), n) for n in (2000, 20_000)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
