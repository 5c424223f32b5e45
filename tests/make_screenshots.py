"""Fills screenshots/ from the snapshots, so that the pictures are those that the tests compare."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SCREEN_TESTS = ROOT / "tests" / "tui"
SHOWN = {
    "finding": "test_findings/test_a_finding[large]",
    "fix": "test_findings/test_correcting_an_instruction[small]",
    "real-calls": "test_findings/test_the_real_calls[large]",
    "inbox": "test_looks/test_inbox[large]",
    "trigger-form": "test_triggers/test_examples_and_history_are_tried_as_you_type[large]",
    "catalog": "test_looks/test_catalog[large]",
    "arming": "test_arming/test_a_signature_beside_its_draft[large]",
    "recurrence": "test_measures/test_a_recurrence_asks_its_question",
    "health": "test_findings/test_the_demo_has_a_mistake_that_stopped",
    "doctrine": "test_doctrine/test_the_page[large]",
    "instructions": "test_instructions/test_the_rules_to_act_on_come_first[large]",
    "ledger": "test_ledger/test_ledger[large]",
}


def pictures():
    """Without the web fonts, which a viewer would fetch from a third party."""
    stored = {f"{path.parent.name}/{path.stem}": path for path in SCREEN_TESTS.rglob("*.svg")}
    svgs = {name: stored[snapshot].read_text(encoding="utf-8") for name, snapshot in SHOWN.items()}
    return {
        ROOT / "screenshots" / f"{name}.svg": re.sub(r"\s*@font-face \{[^}]*\}", "", svg)
        for name, svg in svgs.items()
    }


if __name__ == "__main__":
    (ROOT / "screenshots").mkdir(exist_ok=True)
    for stale in (ROOT / "screenshots").glob("*.svg"):
        stale.unlink()
    for path, svg in pictures().items():
        path.write_text(svg, encoding="utf-8", newline="\n")
