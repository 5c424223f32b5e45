from collections import Counter

import pytest

from lessonloop.core.guard.backtest.report import TriggerResult
from lessonloop.core.guard.symptoms.proposing import propose_symptom

PAUSE = {
    "on": "before_tool",
    "tools": ["shell"],
    "pattern": "git push",
    "mode": "pause",
    "fires": ["git push"],
}
CALL = {"tools": ["shell"], "call_pattern": "git push"}


def replayed(**endings):
    return TriggerResult("C-001", 0, "before_tool", "pause", [], endings=Counter(endings))


@pytest.mark.parametrize(
    ("trigger", "result", "expected"),
    [
        (PAUSE, None, None),
        (PAUSE, replayed(failed=9, fine=327), None),
        (PAUSE, replayed(failed=15), CALL | {"on": "tool_failed"}),
        (PAUSE, replayed(refused=3, fine=1), CALL | {"on": "refused"}),
        (PAUSE | {"unless_ran": "pytest"}, None, CALL | {"unless_ran": "pytest"}),
        (PAUSE | {"mode": "block", "unless_text": "--dry-run"}, None, None),
        ({"on": "after_tool", "pattern": "not found", "hint": "Look."}, None, {"pattern": "not found"}),
        ({"on": "prompt", "pattern": "deploy"}, None, None),
    ],
)
def test_a_symptom_is_proposed_only_where_a_match_is_the_mistake(trigger, result, expected):
    assert propose_symptom(trigger, result) == expected
