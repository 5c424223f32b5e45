"""Statements that the catalog itself contradicts: a status of COVERED, and the rows of the summary."""

from collections.abc import Iterator

from lessonloop.catalog.drafting.measures import draft_measures
from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, has_signature, protection_of
from lessonloop.catalog.summary import Summary
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.store.workspace import Workspace

_ARM = "Arm it or record what guards it (`lessonloop arm`), or set its status to OPEN."
_RECORD = "Confirm that measure with `lessonloop arm ID --measure`."
_MEND = "Mend the row, or the class."


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    catalog = workspace.catalog()
    summary = catalog.summary
    for each in catalog.classes:
        problems = [*_unguarded(each), *((problem, _MEND) for problem in _disagreements(summary, each))]
        yield from (Diagnosis("catalog", f"{each.id}: {problem}", fix, each.id) for problem, fix in problems)
    for listed in summary.listed if summary else []:
        if catalog.find(listed) is None:
            yield Diagnosis(
                "catalog", f"{listed}: the summary has a row for it, but there is no such class.", _MEND
            )


def _unguarded(error_class: ErrorClass) -> Iterator[tuple[str, str]]:
    status, measures = error_class.status, measures_of(error_class)
    if not status.startswith("COVERED") or protection_of(error_class) not in (
        Protection.UNARMED,
        Protection.WEAK,
    ):
        return
    admits_it = error_class.value("signature").startswith(
        ErrorClass.draft(error_class.language).value("signature")
    )
    if admits_it or any(each.strength == "elimination" for each in measures):
        return
    hooks = [each.external for each in draft_measures(error_class).measures if each.external]
    if hooks and not measures:
        yield f"{status} rests on a hook of your own ({', '.join(hooks)}) that is not recorded.", _RECORD
    else:
        yield f"claims to be {status}, but nothing mechanical guards it.", _ARM


def _disagreements(summary: Summary | None, error_class: ErrorClass) -> Iterator[str]:
    if summary is None:
        return
    if summary.row(error_class.id) is None:
        if error_class.status != "RETIRED":
            yield "the summary has no row for it."
        return
    count, status = summary.figures(error_class.id)
    incidents = len(error_class.incidents)
    # Some owners count notes and caught cases too.
    if count is not None and count not in (incidents, len(error_class.manifestations)):
        yield f"its summary row counts {count} incidents, but the class lists {incidents}."
    if status and error_class.status and status != error_class.status:
        yield f"its summary row says {status}, but the class says {error_class.status}."
    has_one = has_signature(error_class)
    if summary.claims_signature(error_class.id) is (not has_one):
        yield f"its summary row says {'no' if has_one else 'yes'} for the signature, but the class disagrees."
