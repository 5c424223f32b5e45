"""The conditions on edits, and the audit of instructions, on real projects.

python tests/benchmarks/bench_rules.py HISTORIES [--code FOLDER]

HISTORIES and --code each hold a folder OWNER+NAME for each project: its transcripts, and its files.
It measures three things:

- in entireio+cli, how many commits with no `mise run fmt` since the last Go edit a trigger catches;
- with --code, which paths and tasks the audit names as missing, for a reader to judge;
- with --code, how many cited paths it names when each in turn is given a name that does not exist.
"""

import argparse
import re
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from lessonloop.catalog.symptoms import as_symptom

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import ToolResult
from lessonloop.core.guard.symptoms.matching import Matcher, Symptoms
from lessonloop.core.spread.instructions.audit import take_audit
from lessonloop.core.spread.instructions.checkout import Checkout
from lessonloop.core.spread.instructions.cited_paths import MissingPaths
from lessonloop.core.spread.instructions.reading import passages_in
from lessonloop.core.store.workspace import Project, Workspace
from support.isolation import isolate

COMMIT = {"on": "before_tool", "tools": ["shell"], "command": "git commit", "unless_ran": "mise run fmt"}
SAME_LINE = {"unless_text": "mise run fmt"}
TRIGGERS = {
    "unless_ran alone": COMMIT | SAME_LINE,
    'within = "turn"': COMMIT | SAME_LINE | {"within": "turn"},
    'within = "edit", edited = "*.go"': COMMIT | {"within": "edit", "edited": "*.go"},
}
# The truth is worked out without the product's reader of commands, and over all agents of a conversation.
MESSAGE = re.compile(r"<<'?EOF.*?\nEOF|\"[^\"]*\"|'[^']*'", re.DOTALL)
STEP = re.compile(r"(mise run fmt)|\bgit (?:-[Cc] \S+ )*commit\b")


def commits_without_the_formatter(history):
    symptoms = Symptoms({name: as_symptom(trigger) for name, trigger in TRIGGERS.items()})
    matchers = defaultdict(lambda: Matcher(symptoms, ""))
    is_edited, commits, fired = defaultdict(bool), {}, defaultdict(set)
    for transcript, record in PastConversations([history]):
        shown = matchers[transcript.address].shown_by(record)
        if not isinstance(record, ToolResult) or record.outcome in ("denied", "cancelled"):
            continue
        event = record.call.event
        for name in shown:
            fired[name].add(event.call_id)
        if event.kind == "write" and record.outcome == "returned" and event.path.endswith(".go"):
            is_edited[record.conversation] = True
        for step in STEP.finditer(MESSAGE.sub("_", event.call_text)) if event.kind == "shell" else ():
            if step[1]:
                is_edited[record.conversation] = False
            else:
                commits.setdefault(event.call_id, is_edited[record.conversation])
    wrong = {call for call, is_wrong in commits.items() if is_wrong}
    print(f"{len(wrong)} of {len(commits)} commits had no `mise run fmt` since the last Go edit")
    for name in TRIGGERS:
        print(f"  {name}: catches {len(fired[name] & wrong)}, with {len(fired[name] - wrong)} false alarms")


def renamed_paths_named(folder, file):
    """For each cited path that exists, whether it is named once it has another name. git has no hint."""
    checkout = Checkout(folder)
    for path in dict.fromkeys(re.findall(r"`([\w.][\w./-]*)`", file.text)):
        if re.search(r"[./]", path) and (folder / path).exists():
            renamed = re.sub(r"([^/.][^/]*/?)$", r"zq\1", path)
            changed = replace(file, text=file.text.replace(f"`{path}`", f"`{renamed}`"))
            problems = MissingPaths(checkout, changed).in_passages(passages_in(changed.text))
            yield "/" in path.rstrip("/"), f"`{renamed}`" in str(problems)


def audit_of(code):
    totals, named = [0, 0, 0], []
    for folder in sorted(each.resolve() for each in code.iterdir() if each.is_dir()):
        audit = take_audit(Workspace(), Project(folder.name, folder))
        problems = [f"{rule.place}: {problem}" for rule in audit.rules for problem in rule.problems]
        counts = len(audit.rules), len(problems), sum(bool(rule.draft) for rule in audit.rules)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        print("{}: {} rules, {} alarms, {} drafts".format(folder.name, *counts), *problems, sep="\n  ")
        named += [each for file in audit.load.files for each in renamed_paths_named(folder, file)]
    print("In all: {} rules, {} alarms, {} drafts".format(*totals))
    for title, has_a_folder in (("with a folder", True), ("that are bare names", False)):
        results = [is_named for kind, is_named in named if kind == has_a_folder]
        print(f"Renamed paths {title}: {sum(results)} of {len(results)} named")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("histories", nargs="?", type=Path)
    parser.add_argument("--code", type=Path)
    options = parser.parse_args()
    history = options.histories and options.histories / "entireio+cli"
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        if history and history.is_dir():
            commits_without_the_formatter(history)
        else:
            print("Skipped: the commits need a folder of histories that holds entireio+cli.")
        if options.code:
            audit_of(options.code)


if __name__ == "__main__":
    main()
