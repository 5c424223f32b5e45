"""The catalog's defects. None of them stops it from opening, or its valid triggers from acting."""

from collections.abc import Iterator

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.drafting.measures import rests_on_own_hook
from lessonloop.catalog.drafting.origin import is_signature_edited
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.lifecycle import last_heir
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.catalog.symptoms import failing_examples, symptoms_of
from lessonloop.catalog.triggers.registry import compile_class
from lessonloop.catalog.validation import defects_of
from lessonloop.core.base.faults import Fault, recent_faults
from lessonloop.core.classes.circles import circles, describe_circle
from lessonloop.core.clients import known_tools
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.guard.verify.records import Verification, fingerprints_of, verifications
from lessonloop.core.session.rebuilding import has_stray_trigger
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace


def catalog_diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    from lessonloop.catalog.starter.updating import updates_for

    try:
        catalog = workspace.catalog()
    except Refusal as refusal:
        yield Diagnosis("catalog", str(refusal), "Mend that file. Until then its last good triggers act.")
        return
    for repeated in catalog.duplicate_ids:
        yield Diagnosis(
            "catalog", f"{repeated}: duplicate id, on more than one class.", "Renumber all but one.", repeated
        )
    yield from map(_circle, circles(catalog))
    yield from _uncounted_incidents(catalog)
    if outdated := [each.old.id for each in updates_for(catalog)]:
        problem = f"{', '.join(outdated)}: starter classes with a newer version."
        fix = "Accept or decline it: run `lessonloop starters`, or press `S` in the Catalog."
        yield Diagnosis("catalog", problem, fix, outdated[0])
    states, faults = verifications(workspace), recent_faults(places_of(workspace))
    for each in catalog.classes:
        problems = [*_defects(each), *_slow_triggers(each, faults), *_unproven(states.get(each.id))]
        for problem, fix in problems:
            yield Diagnosis("catalog", f"{each.id}: {problem}", fix, each.id)


def _circle(circle: list[str]) -> Diagnosis:
    """All are reopened, since no single one need have inherited the triggers of all the others."""
    merges = describe_circle(circle, circle[0])
    problem = f"{circle[0]}: classes were merged in a circle, so none is in use: {merges}."
    commands = " and ".join(f"`lessonloop class reopen {each}`" for each in circle)
    return Diagnosis("catalog", problem, f"Run {commands}. Then merge them in one direction.", circle[0])


def _uncounted_incidents(catalog: Catalog) -> Iterator[Diagnosis]:
    """A merged class counts only through its heir."""
    merged = [each for each in catalog.classes if each.heir and catalog.find(each.heir)]
    counting = [each for each in catalog.classes if each not in merged] if merged else []
    for each in merged:
        lost = [
            entry.key for entry in each.incidents if not any(other.lists(entry.key) for other in counting)
        ]
        if (named := " ".join(map(str, lost))) and (heir := last_heir(catalog, each)):
            problem = (
                f"{each.id}: it was merged into {each.heir}, so what it alone lists counts nowhere: {named}."
            )
            command = f"reopen {each.id}" if heir.status == "RETIRED" else f"join {heir.id} {named}"
            yield Diagnosis("catalog", problem, f"Run `lessonloop class {command}`.", each.id)


def _defects(error_class: ErrorClass) -> Iterator[tuple[str, str]]:
    broken = compile_class(error_class)["problems"]
    if has_stray_trigger(error_class):
        broken.append("Its `[[trigger]]` stands outside a closed `toml lessonloop` block.")
    for problem in broken:
        yield problem, "Mend the machine block. Until then the class keeps its last good trigger, if any."
    for defect in defects_of(error_class):
        if defect.message not in broken:
            yield defect.message, "Edit the class, in the workbench or in the catalog file."
    if error_class.status != "RETIRED" and symptoms_of(error_class):
        for problem in failing_examples(error_class, known_tools()):
            yield problem, "Mend the symptom or that example. Until then its counts may be wrong."
    if protection_of(error_class) is Protection.ARMED and is_signature_edited(error_class):
        yield (
            "its signature was edited after it was armed.",
            "Run `lessonloop arm`, or press `a` in the Catalog.",
        )
    if not broken and protection_of(error_class) is Protection.UNARMED and not rests_on_own_hook(error_class):
        yield f"unarmed: {Protection.UNARMED.value}.", "Run `lessonloop arm`, or press `a` in the Catalog."


def _slow_triggers(error_class: ErrorClass, faults: list[Fault]) -> Iterator[tuple[str, str]]:
    for fault in faults:
        if fault.subject == error_class.id and fault.trigger in fingerprints_of(error_class):
            yield fault.problem, r"Simplify it: nested repeats such as (\w+\s?)+ are the usual cause."


def _unproven(verification: Verification | None) -> Iterator[tuple[str, str]]:
    if verification and verification.state == "failed":
        problem = f"failed verification. {' '.join(verification.problems)}"
        yield problem, "Mend the trigger or its examples, then run `lessonloop trigger verify`."
    elif verification and verification.state == "unverified":
        yield (
            "unverified: its trigger is new or edited, and has not passed yet.",
            "Run `lessonloop trigger verify`.",
        )
