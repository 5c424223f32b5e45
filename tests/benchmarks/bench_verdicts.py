"""How often a measure that was never taken comes out as held, on real histories.

python tests/benchmarks/bench_verdicts.py HISTORIES [--apart NAME ...]

HISTORIES holds a folder OWNER+NAME of transcripts for each project. For each known mistake, a measure is
pretended at the end of each day of work, from its first occurrence to the last day but one. Nothing was done
on that day, so each `held` is luck, or a fix that the project made by itself.

"Held a while" counts the days whose measure would have read as held until the mistake came back. "If it
worked" takes the later occurrences away, and counts the days from which the rest of the history proves it.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from datetime import date, datetime, time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.catalog.dates import moment_of
from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import Answer, Prompt, ToolResult
from lessonloop.core.guard.symptoms.evidence import Conversation, Hit
from lessonloop.core.guard.symptoms.rates import compare
from support.shared import SHARED

LIMIT = 0.05


def read_history(folder):
    """The times of work by conversation, and the conversation and time of each call."""
    days, calls = defaultdict(lambda: defaultdict(list)), {}
    for transcript, record in PastConversations([folder]):
        if isinstance(record, ToolResult | Prompt | Answer) and (moment := moment_of(record.at)):
            name = record.conversation or transcript.address
            days[name][moment.date()].append(moment.timestamp())
            if isinstance(record, ToolResult):
                calls.setdefault(record.call.event.call_id, (name, moment.timestamp()))
    times = {
        name: sorted(end(day) for day in own.values() for end in (min, max)) for name, own in days.items()
    }
    return times, calls


def conversations_of(mistake, times, calls):
    hits = defaultdict(list)
    for name, at in sorted(calls[each] for each in mistake["calls"] if each in calls):
        hits[name].append(Hit("known", "", at))
    return [Conversation(name, "", "", own, hits[name]) for name, own in times.items()]


def until(conversations, end):
    cut = (
        each._replace(
            times=[at for at in each.times if at <= end], hits=[hit for hit in each.hits if hit.at <= end]
        )
        for each in conversations
    )
    return [each for each in cut if each.times]


def pretend(conversations):
    days = sorted({date.fromtimestamp(at) for each in conversations for at in each.times})
    ends = [datetime.combine(day, time.max).timestamp() for day in days]
    hits = sorted(hit.at for each in conversations for hit in each.hits)
    tally = Counter()
    for moment in (end for end in ends[:-1] if hits and hits[0] <= end):
        verdict = compare(conversations, moment).verdict
        tally.update(["days", verdict])
        as_if_fixed = [
            each._replace(hits=[hit for hit in each.hits if hit.at <= moment]) for each in conversations
        ]
        tally["proven"] += compare(as_if_fixed, moment).verdict == "held"
        # The longest quiet stretch ends with the last day before it happens again.
        if again := next((at for at in hits if at > moment), None):
            last_quiet = max(end for end in ends if end < again)
            tally["held for a while"] += compare(until(conversations, last_quiet), moment).verdict == "held"
    return tally


def line(name, tally):
    days = tally["days"] or 1
    quiet, held, passing = tally["days"] - tally["recurred"], tally["held"], tally["held for a while"]
    return (
        f"{name:30}{tally['days']:6}{quiet:7} {quiet / days:6.1%}{held:7} {held / days:6.1%}"
        f"{passing:7} {passing / days:6.1%}{tally['proven']:7} {tally['proven'] / days:6.1%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("histories", type=Path, nargs="?")
    parser.add_argument("--mistakes", type=Path, default=SHARED / "histories" / "mistakes.jsonl")
    parser.add_argument(
        "--apart", nargs="*", default=[], metavar="NAME", help="also total these by themselves"
    )
    options = parser.parse_args()
    if not (options.histories and options.mistakes.exists()):
        print("Skipped: it needs a folder of real histories, and the list of their known mistakes.")
        return
    mistakes = [json.loads(row) for row in options.mistakes.read_text(encoding="utf-8").splitlines()]
    print(f"{'':30}{'days':>6}{'none since':>14}{'held':>14}{'held a while':>14}{'if it worked':>14}")
    total, apart = Counter(), Counter()
    for folder in sorted(options.histories.iterdir()):
        if own := [each for each in mistakes if each["repo"] == folder.name.replace("+", "/")]:
            history = read_history(folder)
            tally = sum((pretend(conversations_of(each, *history)) for each in own), Counter())
            print(line(folder.name, tally))
            total += tally
            apart += tally if folder.name in options.apart else Counter()
    if apart:
        print(line("those apart", apart))
    print(line("all", total))
    if total["held"] > LIMIT * total["days"]:
        sys.exit(f"Over the limit of {LIMIT:.0%}.")


if __name__ == "__main__":
    main()
