"""What a mistake has cost, whether it still happens, and so where it ranks."""

from collections import defaultdict

from lessonloop.core.capture.scan.mining.fixes import Fix
from lessonloop.core.capture.scan.mining.groups import DAY, Case, Group
from lessonloop.core.capture.scan.mining.history import History
from lessonloop.core.store.findings import Cost, Source

_LEAST_EXPECTED = 3
_FOR_A_CONVERSATION = 3.0
_FOR_A_FURTHER_CALL = 0.3
_MOST_CALLS_COUNTED = 10
_FOR_A_PERSON = 7.0
_FOR_A_MINUTE = 0.3
_IF_NO_LONGER_SEEN = 0.5
_WITH_A_SOURCE = 2.5
_IF_THE_CALL_IS_AT_FAULT = 2.0
_WITH_NO_KNOWN_CAUSE = 0.5
_FOR_A_PROBE = 0.3
_FOR_A_SLIP = 0.05


def cost_of(group: Group) -> Cost:
    """A wrong call that was made on the way out of an earlier one is counted once."""
    cost = Cost()
    reached: dict[int, int] = {}
    for case in group.cases:
        call, recovery = case.call, case.recovery
        cost.interventions += call.step.by == "person"
        if call.index >= reached.get(id(call.thread), 0):
            reached[id(call.thread)] = call.index + recovery.calls
            cost.calls += recovery.calls
            cost.seconds += recovery.seconds
            cost.interventions += recovery.person and call.step.by != "person"
    return cost


def is_no_longer_seen(group: Group, history: History) -> bool:
    """At its earlier rate it would have come back several times by now, by conversations and by days.

    Mistakes come in bursts, so a count of conversations alone would say this far too often.
    """
    last = max(case.call.step.at for case in group.cases)
    starts = [at for project in group.projects for at in history.starts[project].values()]
    before, after = [at for at in starts if at <= last], [at for at in starts if at > last]
    if not (last and before and after):
        return False
    expected = len(after) * group.conversations / len(before)
    days_before, days_after = (len({at // DAY for at in each}) for each in (before, after))
    return min(expected, days_after * min(1, group.days / days_before)) >= _LEAST_EXPECTED


def weight_of(group: Group, fix: Fix | None, source: Source | None) -> float:
    """The surer the cause, the more of the cost can be saved."""
    if group.cases[0].call.step.how == "slip":
        return _FOR_A_SLIP
    if group.share(lambda case: case.is_probe) > 0.5:
        return 1 if source else _FOR_A_PROBE
    if source:
        return _WITH_A_SOURCE
    if group.cause == "program":
        return _WITH_NO_KNOWN_CAUSE
    if group.cause in ("rule", "folder", "hook", "refusal"):
        return 1

    def is_at_fault(case: Case) -> bool:
        step, name = case.call.step, group.subject.rpartition("/")[2]
        return case.was_reworded or bool(name and name in step.text + step.path)

    if group.predictor or group.share(is_at_fault) >= 0.5 or (fix and fix.case.recovery.how == "changed"):
        return _IF_THE_CALL_IS_AT_FAULT
    return 1 if fix else _WITH_NO_KNOWN_CAUSE


def score_of(group: Group, cost: Cost, no_longer_seen: bool) -> float:
    """About the number of calls that were wasted. One long struggle counts for less than many short ones."""
    further = min(cost.calls - group.conversations, _MOST_CALLS_COUNTED * group.conversations)
    stepped_in: dict[str, bool] = defaultdict(bool)
    for case in group.cases:
        stepped_in[case.call.conversation] |= case.call.step.by == "person"
    score = (
        _FOR_A_CONVERSATION * group.conversations
        + _FOR_A_FURTHER_CALL * further
        + _FOR_A_PERSON * sum(stepped_in.values())
        + _FOR_A_MINUTE * cost.seconds / 60
    )
    return score * _IF_NO_LONGER_SEEN if no_longer_seen else score
