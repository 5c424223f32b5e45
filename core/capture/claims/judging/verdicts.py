"""What all judges share."""

from datetime import datetime

from lessonloop.core.capture.claims.evidence.acts import Act
from lessonloop.core.capture.claims.model import Verdict

UNSEEN = ("script", "elsewhere")


def because(verdict: str, summary: str, act: Act | None = None, source: str = "transcript") -> Verdict:
    evidence = {"summary": summary, "source": source}
    if act:
        evidence |= {name: text for name, text in (("command", act.command), ("output", act.line)) if text}
    return Verdict(verdict, evidence)


def quoting(act: Act) -> str:
    return f"`{act.command}` ({act.line})" if act.line else f"`{act.command}`"


def after(acts: list[Act], act: Act) -> list[Act]:
    return acts[next(at for at in reversed(range(len(acts))) if acts[at] is act) + 1 :]


def this_turn(acts: list[Act]) -> list[Act]:
    return acts[max((at for at, act in enumerate(acts) if act.what == "prompt"), default=0) :]


def time_of(act: Act) -> float | None:
    try:
        return datetime.fromisoformat(act.at).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
