"""A backtest's report in words and as JSON, for every front end."""

from lessonloop.catalog.wording import counted
from lessonloop.core.guard.backtest.report import NOISY_RATE, Report, TriggerResult, population_of

_ENDED = {
    "failed": "failed",
    "refused": "refused by you",
    "blocked": "blocked by a permission or a hook",
    "fine": "fine",
    "unknown": "with no result",
}
_NOT_REPLAYABLE = "`new_file` cannot be replayed, except where a call's result says that it created the file"


def _percent(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "no rate"


def rate_sentence(result: TriggerResult) -> str:
    population = population_of(result.on)
    if not result.among:
        return f"no {population} to try it on"
    if not result.among_tool:
        return f"no {'/'.join(result.tools)} calls to try it on"
    if not (result.is_replayable or result.fired):
        return f"no match is known: {_NOT_REPLAYABLE}"
    verb = "would run its check" if result.has_check else "fires"
    text = f"{verb} on {result.fired:,} of {counted(result.among, population.removesuffix('s'))}"
    text += f" ({_percent(result.fired, result.among)}"
    if 0 < result.among_tool < result.among:
        text += f"; {_percent(result.fired, result.among_tool)} of {'/'.join(result.tools)} calls"
    text += ")"
    if not result.has_check:
        text += f", {'asks' if result.mode == 'ask' else 'interrupts'} {counted(result.spoke, 'time')}"
    if result.timed_out:
        text += f", ran out of time {counted(result.timed_out, 'time')}"
    sentences = [text, endings_sentence(result)]
    if not result.is_replayable:
        sentences.append(_NOT_REPLAYABLE)
    if result.noisy:
        sentences.append(f"Over {NOISY_RATE:.0%}: narrow it")
    return ". ".join(filter(None, sentences))


def endings_sentence(result: TriggerResult) -> str:
    """Tells a trigger that is right every time from one that is right by chance. Empty with no results."""
    if not result.endings:
        return ""
    shown = {name: count for name, count in result.ended.items() if count or name in ("failed", "fine")}
    return "Of those: " + ", ".join(f"{count:,} {_ENDED[name]}" for name, count in shown.items())


def summary_lines(report: Report) -> list[str]:
    if not report.conversations:
        return ["There is nothing to replay: no past calls were found."]
    calls = report.calls
    lines = [
        f"{counted(calls, 'call')} and {counted(report.answers, 'answer')} "
        f"in {counted(report.conversations, 'conversation')}.",
        f"Calls that match: {report.fired:,} ({_percent(report.fired, calls)}). "
        f"With a question: {report.spoke:,} ({_percent(report.spoke, calls)}). "
        f"Interrupted: {report.interrupted:,} ({_percent(report.interrupted, calls)}).",
        f"Interruptions per conversation: {report.interruptions_per_conversation:.2f}, "
        f"at most {report.most_interruptions}.",
    ]
    return lines + ([f"Answers sent back: {report.sent_back:,}."] if report.sent_back else [])


def as_json(report: Report) -> dict[str, object]:
    totals = ("calls", "fired", "spoke", "interrupted", "prompts", "answers", "sent_back", "conversations")
    more = ("interruptions_per_conversation", "skipped_lines", "problems")
    figures = (
        "on",
        "mode",
        "has_check",
        "fired",
        "spoke",
        "interrupted",
        "timed_out",
        "rate",
        "tool_rate",
        "noisy",
        "samples",
        "ended",
    )
    classes = [
        {
            "id": result.id,
            "fired": result.fired,
            "rate": result.rate,
            "noisy": any(trigger.noisy for trigger in result.triggers),
            "triggers": [
                {
                    "trigger": trigger.index + 1,
                    **{name: getattr(trigger, name) for name in figures},
                    "caveat": None if trigger.is_replayable else f"{_NOT_REPLAYABLE}.",
                }
                for trigger in result.triggers
            ],
        }
        for result in report.classes
    ]
    return {**{name: getattr(report, name) for name in totals + more}, "classes": classes}
