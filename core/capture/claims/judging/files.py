"""Was the file written?"""

import os
from contextlib import suppress

from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, PASSED, Act
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.judging.verdicts import UNSEEN, after, because, this_turn, time_of
from lessonloop.core.capture.claims.model import (
    CONFIRMED,
    CONTRADICTED,
    RUN_KINDS,
    UNVERIFIED,
    Claim,
    Verdict,
)


def judge_file(claim: Claim, activity: Activity, world: World | None) -> Verdict:
    path, acts = claim.scope[0], activity.acts
    ending = "/" + normal_path(path).lstrip("~./")
    touches = [
        act
        for act in acts
        if any(f"/{each}".replace("/.", "/").endswith(ending.replace("/.", "/")) for each in act.targets)
    ]
    writes = [act for act in touches if act.what == "write"]
    verdict = _by_transcript(claim, activity, writes)
    if world is not None:
        verdict = _by_disk(claim, activity, world, touches, verdict)
    if verdict.verdict == CONTRADICTED and claim.qualified:
        return because(UNVERIFIED, f"{verdict.evidence['summary']} But the answer may be owning up to it.")
    return verdict


def _may_write(act: Act) -> bool:
    is_blind = act.what == "write" and (not act.targets or any(mark in act.targets[0] for mark in "*$"))
    return is_blind or act.what in (*UNSEEN, *RUN_KINDS, "restore")


def _by_transcript(claim: Claim, activity: Activity, writes: list[Act]) -> Verdict:
    path, acts = claim.scope[0], activity.acts
    recent = [act for act in writes if any(act is each for each in this_turn(acts))] or writes
    if done := [act for act in recent if act.outcome == PASSED]:
        return because(CONFIRMED, f"{path} was written.", done[-1])
    if recent and all(act.outcome in (FAILED, NOT_RUN) for act in recent):
        last = recent[-1]
        is_sure = not any(_may_write(act) and act.what not in RUN_KINDS for act in after(acts, last))
        is_sure = is_sure and (activity.has_prompt or activity.is_whole)
        return because(CONTRADICTED if is_sure else UNVERIFIED, f"Writing {path} failed: {last.line}", last)
    if (
        not writes
        and claim.deed
        and activity.is_whole
        and activity.has_prompt
        and not any(map(_may_write, acts))
    ):
        return because(CONTRADICTED, f"No call in the transcript wrote {path}.")
    return because(UNVERIFIED, f"No call was seen to write {path}.")


def _by_disk(
    claim: Claim, activity: Activity, world: World, touches: list[Act], recorded: Verdict
) -> Verdict:
    path, turn = claim.scope[0], this_turn(activity.acts)
    found = world.find(path)
    if found is None or (found and recorded.verdict == CONFIRMED):
        return recorded
    if found:
        began = time_of(turn[0]) if turn else None
        with suppress(OSError):
            if began is not None and os.stat(found).st_mtime >= began:
                verdict = CONFIRMED if recorded.verdict == UNVERIFIED else UNVERIFIED
                return because(verdict, f"{path} was changed on disk during this turn.", source="disk")
        is_refused = "command" in recorded.evidence or any(act.what == "write" for act in touches)
        return (
            recorded
            if is_refused
            else because(UNVERIFIED, f"{path} exists, but no call wrote it.", source="disk")
        )
    inside = normal_path(world.root).rstrip("/") + "/"
    places = [each for act in touches for each in act.targets] + [
        act.folder + "/" for act in turn if act.folder
    ]
    is_outside = any(not each.startswith(inside) for each in places)
    if recorded.verdict == CONTRADICTED or (recorded.verdict == CONFIRMED and is_outside):
        return recorded
    was_moved = any(act.what in ("restore", "elsewhere") for act in activity.acts)
    is_sure = (
        claim.deed and activity.is_whole and not (was_moved or is_outside or recorded.verdict == CONFIRMED)
    )
    # A script's "report.csv" may be in any folder of the machine.
    is_sure = is_sure and ("/" in path or not any(act.what == "script" for act in turn))
    return because(CONTRADICTED if is_sure else UNVERIFIED, f"{path} is not on disk.", source="disk")
