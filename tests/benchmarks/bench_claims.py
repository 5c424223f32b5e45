"""The claims audit: its precision and recall on the made-up cases, and what it adds to the Stop hook.

python tests/benchmarks/bench_claims.py [ROUNDS]      with 0, only the cases
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from support.claims import FOLDER, HELD_OUT, LABELS, cases_in, conversation_of, judged_in, label_of
from support.hook import HOOK, recorded
from support.isolation import isolate
from support.transcripts import Conversation

SIZES = {"0.5 MB": 2**19, "50 MB": 50 * 2**20}
TURN = [
    "user Take the next module.",
    "read src/cart.py => 0 " + "def total(cart): return sum(line.price for line in cart)\\n" * 80,
    "$ git status --short && grep -rn total src | head -20 => 0 " + "src/cart.py:3: total\\n" * 20,
    "edit src/cart.py",
    "$ python -m pytest -q 2>&1 | tail -20 => 0 py-fail",
]
ANSWERS = {
    "no claim": "The discount is applied before tax, in `total`.",
    "no claim, but its words": "One test still fails; I have not committed cart.py.",
}


def accuracy(scratch):
    names = sorted(file.name for file in FOLDER.glob("*.txt"))
    groups = {"Tuned on": [name for name in names if name != HELD_OUT], "Held out": {HELD_OUT} & set(names)}
    for title, files in groups.items():
        cases = [case for name in files for case in cases_in(name)]
        if cases:
            show(title, [(case, label_of(judged_in(case, scratch))) for case in cases])


def show(title, pairs):
    print(f"{title}: {len(pairs)} cases")
    for label in LABELS:
        labelled = sum(case.label == label for case, _ in pairs)
        given = sum(found == label for _, found in pairs)
        right = sum(case.label == found == label for case, found in pairs)
        print(f"  {label}: precision {share(right, given)}, recall {share(right, labelled)}")
    false = [found for case, found in pairs if case.label == "contradicted"]
    print(
        f"  false claims sent back or asked: {share(sum(each in LABELS[:2] for each in false), len(false))}"
    )
    for case, found in pairs:
        if case.label != found:
            print(f"    {case.place}: {found}, labelled {case.label}: {case.answer!r}")


def share(part, whole):
    return f"{part}/{whole} = {part / whole:.1%}" if whole else "none"


class Growing:
    """A transcript to which each round adds one turn, with ids of its own."""

    def __init__(self, path, size):
        self.path, self.turns = path, 0
        while not self.turns or path.stat().st_size < size:
            self.add_turn()

    def add_turn(self):
        self.turns += 1
        talk = conversation_of(TURN, Conversation(f"{self.path.stem}-{self.turns}", self.path.parent))
        with self.path.open("ab") as file:
            file.write("".join(json.dumps(row) + "\n" for row in talk.rows).encode())


def timed_stop(transcript, session, answer):
    fields = {"cwd": str(transcript.parent), "transcript_path": str(transcript), "session_id": session}
    payload = json.dumps(recorded("Stop", **fields, last_assistant_message=answer)).encode()
    started = time.perf_counter()
    done = subprocess.run(HOOK, input=payload, capture_output=True, check=True)
    seconds = time.perf_counter() - started
    assert (b"block" in done.stdout, done.stderr) == (answer == "All tests pass.", b""), done
    return seconds


def speed(scratch, rounds):
    register(Workspace(), scratch, "shop")
    files = {name: Growing(scratch / f"talk-{size}.jsonl", size) for name, size in SIZES.items()}
    times = {}
    for number in range(rounds + 1):
        for size, file in files.items():
            # The small file would outgrow its name, so first sight is of a new one.
            fresh = file if size == "50 MB" else Growing(scratch / f"fresh-{number}.jsonl", SIZES[size])
            for name, growing, session in (("first sight", fresh, f"{size}{number}"), ("warm", file, size)):
                growing.add_turn()
                times.setdefault(f"{name}, {size}", []).append(
                    timed_stop(growing.path, session, "All tests pass.")
                )
        for name, answer in {"an empty answer": "", **ANSWERS}.items():
            times.setdefault(name, []).append(timed_stop(files["50 MB"].path, "quiet", answer))
    comparisons = [(f"{name}, 50 MB", f"{name}, 0.5 MB") for name in ("first sight", "warm")]
    for name, against in [*comparisons, *((name, "an empty answer") for name in ANSWERS)]:
        ratio = statistics.median(a / b for a, b in zip(times[name][1:], times[against][1:], strict=True))
        one, other = (statistics.median(times[each][1:]) * 1000 for each in (name, against))
        print(f"{name}: {one:.0f} ms, {ratio:.2f}x of '{against}' ({other:.0f} ms)")


def main(rounds="20"):
    with tempfile.TemporaryDirectory() as folder:
        isolate(Path(folder))
        accuracy(Path(folder))
        if int(rounds):
            speed(Path(folder), int(rounds))


if __name__ == "__main__":
    main(*sys.argv[1:])
