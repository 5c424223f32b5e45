"""What is wrong with a class, by the rules of the method."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import BARE_NUMBER
from lessonloop.catalog.language import LABELS
from lessonloop.catalog.markdown import opens_block, scan
from lessonloop.catalog.measures import measure_problems, measure_tables, measures_of
from lessonloop.catalog.model import STATUSES, ErrorClass
from lessonloop.catalog.symptoms import symptom_problems, symptoms_in
from lessonloop.catalog.triggers.schema import block_problems, trigger_problems, triggers_in

QUESTION_LIMIT = 120
TITLE_LIMIT = 200
CLASS_LIMIT = 200_000
_NEEDS_SECOND_CASE = "needs a second incident, or `irreversible = true`."


@dataclass(frozen=True)
class Defect:
    field: str
    problem: str
    table: str = ""
    """`Trigger`, `Symptom` or `Measure`, if one of them is at fault."""
    number: int = 0

    @property
    def message(self) -> str:
        return f"{self.table} {self.number}: {self.problem}" if self.table else self.problem

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when the trigger or measure at fault moves to another place."""
        return self.field, self.table, self.problem


def defects_of(error_class: ErrorClass) -> list[Defect]:
    if len(error_class.source) > CLASS_LIMIT:
        return [Defect("statement", f"The class is longer than the limit of {CLASS_LIMIT:,} characters.")]
    checks = (_missing, _lengths, _bare_numbers, _structure, _machine)
    return list(dict.fromkeys(defect for check in checks for defect in check(error_class)))


def added_defects(old: ErrorClass | None, new: ErrorClass) -> list[Defect]:
    """A save answers only for these: what was wrong before must not stop other edits."""
    known = Counter(defect.identity for defect in (defects_of(old) if old else []))
    added = []
    for defect in defects_of(new):
        known[defect.identity] -= 1
        if known[defect.identity] < 0:
            added.append(defect)
    return added


def check_save(old: ErrorClass | None, new: ErrorClass) -> None:
    if defects := added_defects(old, new):
        raise Refusal(" ".join(defect.message for defect in defects))


def _missing(error_class: ErrorClass) -> Iterator[Defect]:
    if not error_class.title:
        yield Defect("title", "The title is empty.")
    names = [part.name for part in error_class.parts]
    for name, labels in LABELS.items():
        label = labels[error_class.language]
        if name not in names:
            yield Defect(name, f"The field **{label}.** is missing.")
        elif name != "manifestations" and not error_class.value(name):
            yield Defect(name, f"{labels['en']} is empty.")
        if names.count(name) > 1:
            yield Defect(name, f"The field **{label}.** appears {names.count(name)} times.")
    if names.count("machine") > 1:
        yield Defect("machine", "A class has one `toml lessonloop` block.")
    if error_class.value("status") and not error_class.status:
        yield Defect("status", f"The status must start with one of {', '.join(STATUSES)}.")


def _lengths(error_class: ErrorClass) -> Iterator[Defect]:
    question = error_class.question
    if len(question) > QUESTION_LIMIT:
        yield Defect(
            "question", f"The question has {len(question)} characters; the limit is {QUESTION_LIMIT}."
        )
    if question and not re.search(r"[?？]", question):
        yield Defect("question", "The question must be a question, with a question mark.")
    if len(error_class.title) > TITLE_LIMIT:
        yield Defect("title", f"The title is longer than the limit of {TITLE_LIMIT} characters.")


def _bare_numbers(error_class: ErrorClass) -> Iterator[Defect]:
    for bare in BARE_NUMBER.finditer(error_class.value("manifestations")):
        yield Defect("manifestations", f"{bare[0]} names no project. Write it as project:{bare[0]}.")


def _structure(error_class: ErrorClass) -> Iterator[Defect]:
    if any(not line.literal and opens_block(line.text) for line in scan(error_class.source)):
        yield Defect("statement", "A code fence or a comment is never closed.")


def _machine(error_class: ErrorClass) -> Iterator[Defect]:
    try:
        machine = error_class.machine()
    except Refusal as refusal:
        yield Defect("machine", str(refusal))
        return
    for problem in block_problems(machine):
        yield Defect("machine", problem)
    is_first_case = not has_second_case(error_class) and error_class.status != "RETIRED"
    for number, trigger in enumerate(triggers_in(machine), 1):
        for problem in trigger_problems(trigger):
            yield Defect("machine", problem, "Trigger", number)
        if is_first_case and trigger.get("mode") == "block":
            yield Defect(
                "machine", f"`block` {_NEEDS_SECOND_CASE} Until then, use `pause`.", "Trigger", number
            )
        if is_first_case and "check" in trigger:
            yield Defect("machine", f"a `check` {_NEEDS_SECOND_CASE}", "Trigger", number)
    for number, symptom in enumerate(symptoms_in(machine), 1):
        for problem in symptom_problems(symptom):
            yield Defect("machine", problem, "Symptom", number)
    for number, (table, measure) in enumerate(
        zip(measure_tables(machine), measures_of(error_class), strict=True), 1
    ):
        for problem in measure_problems(table):
            yield Defect("machine", problem, "Measure", number)
        if is_first_case and measure.strength == "rule":
            yield Defect("machine", f"a text `rule` {_NEEDS_SECOND_CASE}", "Measure", number)


def has_second_case(error_class: ErrorClass) -> bool:
    """Rule 6: whether the class has earned a text rule, a check or a `block`."""
    if len(error_class.incidents) > 1:
        return True
    machine = error_class.machine()
    return machine.get("irreversible") is True or machine.get("recurring") is True
