"""The audit when an agent stops: record, and send it back once."""

import os
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.checks import NamedChecks, named_checks
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.following import caught_up
from lessonloop.core.capture.claims.model import CONTRADICTED, UNVERIFIED, Claim, JudgedClaim
from lessonloop.core.capture.claims.recording import live_mark, record
from lessonloop.core.capture.claims.wording import question, reflection
from lessonloop.core.capture.ledger import RECORDED, STOP_AND_REFLECT
from lessonloop.core.clients.transcript import IN_DATABASE
from lessonloop.core.session.context import Context
from lessonloop.core.store.config import Setting

FALSE_CLAIMS = Setting(
    "false_claims",
    "send_back",
    "When an agent's claim is contradicted, or no run shows it: send_back once, only record what is "
    "contradicted, or off (no audit).",
    ("send_back", "record", "off"),
)


def audit_stop(context: Context, claims: list[Claim], last_calls: list[str]) -> None:
    call, choice = context.call, context.setting(FALSE_CLAIMS)
    if choice == "off" or not any(
        map(os.path.isfile, (call.transcript, call.transcript.rpartition(IN_DATABASE)[0]))
    ):
        return
    agent = storage.file_name(call.agent)
    cursor = os.path.join(context.conversation, f"claims-{agent}")
    activity = caught_up(call, cursor, last_calls, _named_checks(context))
    if activity is None:
        return
    world = World(call.folder, context.location[1], call.is_waiting, call.is_planning)
    judged = audit(claims, activity, world, call.session, call.agent)
    sent: list[JudgedClaim] = []
    if choice == "send_back" and call.kind == "stop":
        sent = _send_back(context, judged, agent)
    for item in judged:
        if item.evidence["source"] != "transcript":
            with suppress(OSError):
                storage.claim(live_mark(context.conversation, item))
        if item.verdict != UNVERIFIED:
            _record(context, item, STOP_AND_REFLECT if item in sent else RECORDED)


def _named_checks(context: Context) -> NamedChecks:
    """None, if they cannot be read: `doctor` says so."""
    try:
        return named_checks(context.workspace.config(), context.project.name)
    except Refusal:
        return {}


def _send_back(context: Context, judged: list[JudgedClaim], agent: str) -> list[JudgedClaim]:
    """Gives the claims held against the agent. Once in a turn, even if other hooks keep the turn going."""
    in_this_turn = f"sent-back-{agent}"
    if os.path.exists(os.path.join(context.conversation, in_this_turn)):
        return []
    false = [
        each
        for each in judged
        if each.verdict == CONTRADICTED and _is_first(context, f"sent-{each.identity}")
    ]
    open_ones = [each for each in judged if each.needs_question]
    if false and _is_first(context, in_this_turn):
        context.answer.denials.append(reflection(false))
        return false
    if open_ones and _is_first(context, f"asked-{agent}") and _is_first(context, in_this_turn):
        context.answer.denials.append(question(open_ones))
    return []


def _is_first(context: Context, mark: str) -> bool:
    """An agent is not sent back unless that can be remembered, or it could be again and again."""
    try:
        return storage.claim(os.path.join(context.conversation, mark))
    except OSError:
        return False


def _record(context: Context, item: JudgedClaim, action: str) -> None:
    workspace = context.workspace
    try:
        record(workspace, context.project, item, action)
    except Refusal as refusal:
        context.fault("claims", f"{refusal} The claim was recorded with those of unregistered folders.")
        record(workspace, workspace.unregistered, item, action)
