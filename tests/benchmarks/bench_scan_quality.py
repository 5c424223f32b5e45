"""How good the scan's findings are, on real histories.

python tests/benchmarks/bench_scan_quality.py HISTORIES [--code FOLDER] [--apart NAME ...]

HISTORIES and --code each hold a folder OWNER+NAME for each project: its transcripts, and its files.
It measures three things:

- how many known mistakes match one of their project's top 20 findings;
- with --labels, how many of each project's top ten its owner would want to hear of. --top-ten writes them
  out for a reader, whose verdicts come back as JSON: {"OWNER+NAME": {"FINDING_ID": true}};
- of the calls in the second half of a history that match a trigger drafted from its first half, how many
  went wrong.
"""

import argparse
import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.registry import assemble, compile_trigger
from lessonloop.core.capture.scan.run import scan
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import ToolResult
from lessonloop.core.store.workspace import Workspace
from support.isolation import isolate
from support.shared import SHARED

TOP = 20


def findings_in(paths, code):
    """As a new user would get them: in an empty home, from the project's folder."""
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        with chdir(code or scratch):
            return scan(Workspace(), paths, dry_run=True).findings


def is_match(finding, mistake):
    shared = len(set(finding.calls) & set(mistake["calls"]))
    return shared >= 2 and 2 * shared >= len(finding.calls)


def rank_of(mistake, findings):
    return next((rank for rank, each in enumerate(findings, 1) if is_match(each, mistake)), None)


def halves(history):
    """The transcripts of the earlier half of the conversations, and those of the later half."""
    starts, files = {}, {}
    for transcript, record in PastConversations([history]):
        if record.at and record.conversation:
            starts[record.conversation] = min(record.at, starts.get(record.conversation, record.at))
            files.setdefault(transcript.address, record.conversation)
    early = set(sorted(starts, key=starts.get)[: len(starts) // 2])
    return [
        [Path(file) for file in files if (files[file] in early) == is_early] for is_early in (True, False)
    ]


def trigger_hits(history, code, known_calls):
    """For each trigger drafted from the first half: its finding, and whether each later match went wrong."""
    first, second = halves(history)
    if not (first and second):
        return []
    drafted = [each for each in findings_in(first, code) if each.trigger]
    registries = [assemble([compile_trigger(each.trigger, "C-001", "?")]) for each in drafted]
    seen = {each.call for finding in drafted for each in finding.occurrences}
    hits = [{} for _ in drafted]
    for _, record in PastConversations(second) if drafted else ():
        if isinstance(record, ToolResult) and record.outcome != "cancelled":
            event = record.call.event
            for registry, found in zip(registries, hits, strict=True):
                if event.call_id not in seen and evaluate(registry, event, {}).firings:
                    found[event.call_id, event.text] = (
                        judge(record).went_wrong or event.call_id in known_calls
                    )
    return [(finding, list(found.values())) for finding, found in zip(drafted, hits, strict=True)]


def top_ten(name, findings):
    lines = [f"## {name}", ""]
    for rank, each in enumerate(findings[:10], 1):
        lines += [f"### {rank}. {each.title}", f"id {each.id}, {each.conversations} conversations", ""]
        lines += [f"{each.expected} {each.got} {each.workaround}", ""]
        if each.source:
            lines += [f"From {each.source.file}:{each.source.line}: {each.source.text.strip()}", ""]
        lines += [f"    {example.text[:200]!r} -> {example.output[:200]!r}" for example in each.examples]
        lines.append("")
    return lines


def share(part, whole):
    return f"{part} of {whole} = {part / whole:.0%}" if whole else "none"


def measure(history, code, mistakes, labels):
    """Prints one project's figures. Gives its findings, and (right, all) for each of the three measures."""
    findings = findings_in([history], code)
    ranks = [rank_of(each, findings) for each in mistakes]
    found = sum(bool(rank and rank <= TOP) for rank in ranks)
    print(
        f"{history.name}: {len(findings)} findings; known mistakes in the top {TOP}: {found} of {len(ranks)}"
    )
    for mistake, rank in zip(mistakes, ranks, strict=True):
        if not rank or rank > TOP:
            print(f"    {f'rank {rank}' if rank else 'not found'}: {mistake['what']}")
    verdicts = [labels[each.id] for each in findings[:10] if each.id in labels]
    if labels:
        unlabelled = len(findings[:10]) - len(verdicts)
        print(f"  top ten worth hearing of: {share(sum(verdicts), len(verdicts))}; {unlabelled} not labelled")
    known_calls = {call for each in mistakes for call in each["calls"]}
    hits = trigger_hits(history, code, known_calls)
    for finding, outcomes in hits:
        print(f"  trigger, {share(sum(outcomes), len(outcomes))} went wrong: {finding.title[:70]}")
    outcomes = [outcome for _, each in hits for outcome in each]
    return findings, [(found, len(ranks)), (sum(verdicts), len(verdicts)), (sum(outcomes), len(outcomes))]


def show_totals(title, results):
    names = (
        f"known mistakes in the top {TOP}",
        "top ten worth hearing of",
        "triggers' later matches went wrong",
    )
    print(f"{title} ({len(results)} projects)")
    for name, pairs in zip(names, zip(*results, strict=True), strict=True):
        print(f"  {name}: {share(*map(sum, zip(*pairs, strict=True)))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("histories", type=Path, nargs="?")
    parser.add_argument("--code", type=Path)
    parser.add_argument("--mistakes", type=Path, default=SHARED / "histories" / "mistakes.jsonl")
    parser.add_argument("--apart", nargs="*", default=[], help="projects that the rules were not made on")
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--top-ten", type=Path)
    options = parser.parse_args()
    if not (options.histories and options.histories.is_dir() and options.mistakes.exists()):
        print("Skipped: it needs a folder of real histories, and their list of known mistakes.")
        return
    known = [json.loads(line) for line in options.mistakes.read_text(encoding="utf-8").splitlines()]
    labels = json.loads(options.labels.read_text(encoding="utf-8")) if options.labels else {}
    results, tops = {}, []
    for history in sorted(each for each in options.histories.absolute().iterdir() if each.is_dir()):
        name = history.name
        mistakes = [each for each in known if each["repo"].replace("/", "+") == name]
        code = options.code and options.code.absolute() / name
        findings, results[name] = measure(history, code, mistakes, labels.get(name, {}))
        tops += top_ten(name, findings)
    if apart := [result for name, result in results.items() if name in options.apart]:
        show_totals("Apart", apart)
    show_totals("All", list(results.values()))
    if options.top_ten:
        options.top_ten.write_text("\n".join(tops), encoding="utf-8")


if __name__ == "__main__":
    main()
