"""The audit works on the records of any client, in the past and as the hook follows them."""

import json

import pytest

from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.extraction import claims_in
from lessonloop.core.capture.claims.live import follow
from lessonloop.core.clients import client_named
from lessonloop.core.clients.past.sources import own_sources
from support.claims import OUTPUTS, label_of
from support.other_transcripts import Codex, Copilot, Gemini, OpenCode
from support.site import run

WRITERS = {"codex": Codex, "gemini": Gemini, "copilot": Copilot, "opencode": OpenCode}
RUNS = [
    ("make check", OUTPUTS["py-fail"], 2, "contradicted"),
    ("make check | tail", OUTPUTS["py-pass"], 0, "confirmed"),
    ("make check | tail", OUTPUTS["py-fail"], 0, "contradicted"),
    ("sed -i s/a/b/ cart.py", "", 0, "asked"),
    ("npm test", "ok", 0, "confirmed"),
]


@pytest.mark.parametrize("name", WRITERS)
def test_the_hook_and_a_later_audit_agree(name, tmp_path, site):
    talk, live = WRITERS[name](cwd=site.shop), []
    for command, output, status, _ in RUNS:
        talk.prompt("Go on.")
        talk.run(command, output, status)
        talk.save_own()
        [source] = own_sources([])
        activity, is_settled = follow(client_named(name), source.address, str(tmp_path / "cursor"), False, {})
        live.append(is_settled and label_of(audit(claims_in("The tests pass."), activity, None, "one", "")))
        talk.answer("The tests pass.")
    talk.save_own()
    rows = json.loads(run("claims", "audit", "--json").stdout)
    past = ["asked" if row["question"] else row["verdict"] for row in rows]
    assert live == past == [label for *_, label in RUNS]
