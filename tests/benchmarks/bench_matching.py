"""How often the right class is suggested, beside plain rapidfuzz; and what matching costs."""

import json
import random
import time
import tracemalloc
from collections import defaultdict
from pathlib import Path

from rapidfuzz import fuzz, utils

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.matching.fuzzy import near_duplicates, search
from lessonloop.catalog.matching.ranking import Profile, Ranker
from lessonloop.core.triage.suggestions import profile_of

DATA = Path(__file__).resolve().parents[3] / "shared" / "matching"
CATALOG = DATA.with_name("samples") / "error-classes.ru.md"
FOLDS = 5


def read_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def load(name):
    profiles = [
        Profile(row["id"], row["title"], row["statement"], (row.get("question", ""), *row["examples"]))
        for row in read_rows(DATA / name / "classes.jsonl")
    ]
    return profiles, read_rows(DATA / name / "dev.jsonl")


def by_rapidfuzz(scorer, profiles, rows):
    def likeness(text, profile):
        texts = (profile.title, profile.statement, *profile.examples)
        return max(scorer(text, other, processor=utils.default_process) for other in texts)

    return [[p.id for p in sorted(profiles, key=lambda p: -likeness(row["text"], p))] for row in rows]


def by_ranker(profiles, rows):
    ranker = Ranker(profiles)
    return [[found.id for found in ranker.rank(row["text"], 3)] for row in rows]


def after_learning(profiles, rows):
    """Each row is ranked by a ranker that has learned the other folds."""
    rankings = [None] * len(rows)
    for fold in range(FOLDS):
        ranker = Ranker(profiles)
        for place, row in enumerate(rows):
            for class_id in row["classes"] if place % FOLDS != fold else ():
                ranker.learn(class_id, row["text"])
        rankings[fold::FOLDS] = [[s.id for s in ranker.rank(row["text"], 3)] for row in rows[fold::FOLDS]]
    return rankings


def accuracy(rankings, rows):
    pairs = list(zip(rankings, rows, strict=True))
    hits = (sum(bool(set(ids[:top]) & set(row["classes"])) for ids, row in pairs) for top in (1, 3))
    return " / ".join(f"{100 * count / len(rows):4.1f}" for count in hits)


def report_accuracy(name):
    profiles, all_rows = load(name)
    rows = [row for row in all_rows if row["classes"]]
    print(f"{name}: {len(profiles)} classes, {len(rows)} scored rows; top-1 / top-3 %")
    for label, rankings in {
        "rapidfuzz WRatio": by_rapidfuzz(fuzz.WRatio, profiles, rows),
        "rapidfuzz token_set_ratio": by_rapidfuzz(fuzz.token_set_ratio, profiles, rows),
        "lessonloop": by_ranker(profiles, rows),
        f"lessonloop, learning ({FOLDS} folds)": after_learning(profiles, rows),
    }.items():
        print(f"  {label:32}{accuracy(rankings, rows)}")
    if name == "agent" and CATALOG.exists():
        as_written = list(map(profile_of, Catalog(CATALOG.read_text(encoding="utf-8")).classes))
        print(f"  {'lessonloop, from the Markdown':32}{accuracy(by_ranker(as_written, rows), rows)}")
    ranker, verdicts = Ranker(profiles), defaultdict(list)
    for row in all_rows:
        best = ranker.rank(row["text"], 1)[0]
        verdicts[best.strength].append(best.id in row["classes"])
    shares = (f"{strength} {sum(right)} of {len(right)}" for strength, right in sorted(verdicts.items()))
    print(f"  first suggestion right: {', '.join(shares)}")


def milliseconds(action):
    start = time.perf_counter()
    action()
    return f"{1000 * (time.perf_counter() - start):.1f} ms"


def report_cost():
    known = load("cwe")[0] + load("agent")[0]
    profiles = [
        Profile(f"C-{n + 1:03}", p.title, p.statement, p.examples) for n, p in enumerate((known * 4)[:500])
    ]
    words = " ".join(profile.statement for profile in known).split()
    chance = random.Random(1)
    lessons = [" ".join(chance.choices(words, k=25)) for _ in range(10_000)]
    print("500 classes, 10,000 lessons")
    print("  build", milliseconds(lambda: Ranker(profiles)))
    tracemalloc.start()
    ranker = Ranker(profiles)
    print(f"  index {tracemalloc.get_traced_memory()[0] / 1e6:.0f} MB")
    tracemalloc.stop()
    for label, action in {
        "rank, top 9": lambda: ranker.rank(lessons[0], 9),
        "rank, all": lambda: ranker.rank(lessons[0]),
        "rank 100 kB": lambda: ranker.rank(" ".join(lessons)[:100_000], 9),
        "learn": lambda: ranker.learn("C-001", lessons[1]),
        "search with a typo": lambda: search("prodcut memory", lessons),
        "near-duplicates": lambda: near_duplicates(lessons[0], lessons),
    }.items():
        print(f"  {label}: first {milliseconds(action)}, again {milliseconds(action)}")


if __name__ == "__main__":
    if DATA.is_dir():
        report_accuracy("cwe")
        report_accuracy("agent")
        report_cost()
    else:
        print("Skipped: the labelled lessons in ../shared/matching are absent.")
