"""The audit when an agent stops: read what is new in its transcript, record, and send it back once."""

import os
import time
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.capture.claims.activity import Activity
from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.checks import NamedChecks, named_checks
from lessonloop.core.capture.claims.model import CONTRADICTED, Claim, JudgedClaim
from lessonloop.core.capture.claims.reacting import live_mark, message_about, record
from lessonloop.core.capture.claims.world import World
from lessonloop.core.capture.ledger import RECORDED, STOP_AND_REFLECT
from lessonloop.core.clients.client import Call, Client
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
FIRST_SIGHT = 2**20
"""How much of the end is read of a transcript with no usable cursor."""
CATCH_UP = 16 * 2**20
LAG_SECONDS = 1.0
_PAUSE_SECONDS = 0.05


def audit_stop(context: Context, claims: list[Claim], last_calls: list[str]) -> None:
    call, choice, named = context.call, context.setting(FALSE_CLAIMS), NamedChecks()
    files = (call.transcript, call.transcript.rpartition(IN_DATABASE)[0])
    if choice == "off" or not any(map(os.path.isfile, files)):
        return
    with suppress(Refusal):  # `doctor` names what is wrong.
        named = named_checks(context.workspace.config(), context.project.name)
    agent = storage.file_name(call.agent)
    activity = _caught_up(call, os.path.join(context.conversation, f"claims-{agent}"), last_calls, named)
    if activity is None:
        return
    world = World(call.folder, context.location[1] or call.folder, call.is_waiting, call.is_planning)
    judged = audit(claims, activity, world, call.session, call.agent)
    sent = _send_back(context, judged, agent) if choice == "send_back" and call.kind == "stop" else []
    for item in judged:
        if item.evidence["source"] != "transcript":
            _is_first(context, live_mark(item))
        action, workspace = STOP_AND_REFLECT if item in sent else RECORDED, context.workspace
        try:
            record(workspace, context.project, item, action)
        except Refusal as refusal:
            context.fault("claims", f"{refusal} The claim was recorded with those of unregistered folders.")
            record(workspace, workspace.unregistered, item, action)


def _send_back(context: Context, judged: list[JudgedClaim], agent: str) -> list[JudgedClaim]:
    """At most once in a turn, even if other hooks keep the turn going."""
    if os.path.exists(os.path.join(context.conversation, f"sent-back-{agent}")):
        return []
    false = [each for each in judged if each.verdict == CONTRADICTED]
    sent = [each for each in false if _is_first(context, f"sent-{each.identity}")]
    if not false and any(each.needs_question for each in judged) and _is_first(context, f"asked-{agent}"):
        sent = [each for each in judged if each.needs_question]
    if not (sent and _is_first(context, f"sent-back-{agent}")):
        return []
    context.answer.denials.append(message_about(sent))
    return sent


def _is_first(context: Context, mark: str) -> bool:
    """An agent is not sent back unless that can be remembered, or it could be again and again."""
    try:
        return storage.claim(os.path.join(context.conversation, mark))
    except OSError:
        return False


def _caught_up(call: Call, cursor: str, last_calls: list[str], named: NamedChecks) -> Activity | None:
    """None while the file lacks `last_calls`, which are known to have ended: the client writes it late."""
    give_up = time.monotonic() + LAG_SECONDS
    while True:
        activity, is_settled = follow(call.client, call.transcript, cursor, bool(call.agent), named)
        has_no_call_in_sight = not (activity.is_whole or activity.last_call)
        if is_settled and (has_no_call_in_sight or set(last_calls) <= set(activity.recent_calls)):
            return activity
        if time.monotonic() > give_up:
            return None
        time.sleep(_PAUSE_SECONDS)


def follow(
    client: Client, path: str, cursor: str, is_subagent: bool, named: NamedChecks
) -> tuple[Activity, bool]:
    """The activity so far, and whether every call in it has its result."""
    # A conversation in a database is no file, and is read whole.
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    stored = storage.load(cursor) if size else None
    is_in_reach = stored and size - CATCH_UP <= stored[0] <= size
    if stored and is_in_reach and stored[1] == _signature(path, stored[0]) and stored[2]["named"] == named:
        offset, activity = stored[0], Activity.restored(stored[2])
    else:
        offset = max(0, size - FIRST_SIGHT)
        activity = Activity(named, is_whole=offset == 0)
    transcript = client.open_transcript(path, offset)
    for each in transcript:
        if each.agent and not is_subagent:
            activity.feed_from_subagent(each)
        elif each.agent or not is_subagent:
            activity.feed(each)
    activity.is_whole &= not transcript.lines.skipped
    end = transcript.lines.offset
    if size and transcript.resume_at == end > offset:
        with suppress(OSError):
            storage.save(cursor, (end, _signature(path, end), activity.stored()))
    return activity, not transcript.awaits_results


def _signature(path: str, offset: int) -> tuple[object, ...]:
    """Changes if the file is replaced, or we are upgraded."""
    return path, os.stat(__file__).st_mtime_ns, storage.ends_of(path, offset)
