"""What needs the operator's attention, most pressing first."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.history import History
from lessonloop.core.guard.symptoms.verdicts import Observed
from lessonloop.core.guard.verify.records import fingerprints_of, verifications
from lessonloop.core.health.activity import Activity
from lessonloop.core.health.overrides import Override, overrides_of
from lessonloop.core.store.firings import call_counts, log_start
from lessonloop.core.store.pauses import Pause
from lessonloop.core.store.workspace import Workspace

REASONS = ("recurred", "occurred", "noisy", "overridden", "unarmed", "unverified", "silent")
SILENT_DAYS = 60


class Concern(NamedTuple):
    class_id: str
    reason: str
    detail: str
    override: Override | None = None


def concerns_of(
    workspace: Workspace,
    histories: Sequence[History],
    activity: Activity,
    observed: Mapping[str, Observed],
    pauses: Mapping[str, list[Pause]],
) -> list[Concern]:
    """Within a reason, the class with most incidents comes first."""
    verified, silence = verifications(workspace), _Silence(workspace, activity)
    concerns = []
    for history in sorted(histories, key=lambda each: -len(each.error_class.incidents)):
        error_class = history.error_class
        if error_class.status == "RETIRED":
            continue
        found = dict(_of_class(history, activity))
        seen = observed[error_class.id]
        if seen.verdict == "recurred" and "recurred" not in found:
            where, last = counted(seen.after.affected, "conversation"), max(seen.after.affected_days)
            found["occurred"] = f"happened in {where} after its measure, last on {last}"
        for override in overrides_of(error_class, pauses.get(error_class.id, ()), seen):
            concerns.append(Concern(error_class.id, "overridden", override.words, override))
        if (state := verified.get(error_class.id)) and not state.ok and "unarmed" not in found:
            failed = state.state == "failed"
            found["unverified"] = "its examples fail" if failed else "never shown to fire since its last edit"
        if protection_of(error_class) is Protection.ARMED and (detail := silence.of(history)):
            found["silent"] = detail
        concerns += [Concern(error_class.id, reason, detail) for reason, detail in found.items()]
    return sorted(concerns, key=lambda concern: REASONS.index(concern.reason))


def _of_class(history: History, activity: Activity) -> Iterator[tuple[str, str]]:
    error_class = history.error_class
    if (last := history.unanswered) and (failed := history.failed):
        yield "recurred", f"{last.key} ({last.day}) got past a measure: {failed.measure.label}"
    if noise := activity.noise(error_class.id, fingerprints_of(error_class)):
        yield "noisy", f"fires on {noise[0]:.0%} of {noise[1]}: narrow it"
    # With no signature there is nothing to arm, and saying so is an honest answer (rule 5).
    if (protection := protection_of(error_class)) in (Protection.UNARMED, Protection.BROKEN):
        yield "unarmed", protection.value


class _Silence:
    """Silence counts only if the hook, the log and the class as it is have all been there that long."""

    def __init__(self, workspace: Workspace, activity: Activity) -> None:
        self._activity = activity
        self._since = activity.today - timedelta(SILENT_DAYS)
        lately, start = call_counts(workspace, self._since), log_start(workspace)
        self._calls = lately.get("before_tool", 0)
        hook_is_older = sum(call_counts(workspace).values()) > sum(lately.values())
        self._can_tell = hook_is_older and not (start and start.date() > self._since)
        edits = (each for each in workspace.log.standing() if not each.lessons)
        self._edited = {identifier: find_date(each.at) for each in edits for identifier in each.classes}

    def of(self, history: History) -> str:
        identifier = history.error_class.id
        last = self._activity.of(identifier).last
        days = (last, self._edited.get(identifier), *(each.day for each in history.measures))
        if not self._can_tell or max(filter(None, days), default=date.min) > self._since:
            return ""
        silence = f"no firing in {SILENT_DAYS} days and {self._calls:,} calls"
        return f"{silence}; the last was on {last}" if last else silence
