"""The audit when an agent stops: record, and send it back once."""

import os
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.following import caught_up
from lessonloop.core.capture.claims.model import CONTRADICTED, UNVERIFIED, Claim, Finding
from lessonloop.core.capture.claims.recording import live_mark, record
from lessonloop.core.capture.claims.wording import reflection
from lessonloop.core.capture.ledger import RECORDED, STOP_AND_REFLECT
from lessonloop.core.session.context import Context
from lessonloop.core.store.config import Setting

FALSE_CLAIMS = Setting(
    "false_claims",
    "send_back",
    "When an agent's claim is contradicted: send_back once with the evidence, only record it, or off (no "
    "audit).",
    ("send_back", "record", "off"),
)


def audit_stop(context: Context, claims: list[Claim], last_calls: list[str]) -> None:
    call, choice = context.call, context.setting(FALSE_CLAIMS)
    if choice == "off" or not os.path.isfile(call.transcript):
        return
    cursor = os.path.join(context.conversation, f"claims-{storage.file_name(call.agent)}")
    activity = caught_up(call, cursor, last_calls)
    if activity is None:
        return
    world = World(call.folder, context.location[1], call.is_waiting, call.is_planning)
    findings = audit(claims, activity, world, call.session, call.agent)
    may_send = choice == "send_back" and call.kind == "stop" and not (call.event and call.event.continued)
    sent = [
        each for each in findings if may_send and each.verdict == CONTRADICTED and _is_first(context, each)
    ]
    if sent:
        context.answer.denials.append(reflection(sent))
    for finding in findings:
        if finding.evidence["source"] != "transcript":
            with suppress(OSError):
                storage.claim(live_mark(context.conversation, finding))
        if finding.verdict != UNVERIFIED:
            _record(context, finding, STOP_AND_REFLECT if finding in sent else RECORDED)


def _is_first(context: Context, finding: Finding) -> bool:
    """An agent is not sent back unless that can be remembered, or it could be again and again."""
    try:
        return storage.claim(os.path.join(context.conversation, f"sent-{finding.identity}"))
    except OSError:
        return False


def _record(context: Context, finding: Finding, action: str) -> None:
    workspace = context.workspace
    try:
        record(workspace, context.project, finding, action)
    except Refusal as refusal:
        context.fault("claims", f"{refusal} The claim was recorded with those of unregistered folders.")
        record(workspace, workspace.unregistered, finding, action)
