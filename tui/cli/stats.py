"""How `stats` prints its figures."""

from collections.abc import Iterator

from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.measures import CELLS, SCOPES, STRENGTHS
from lessonloop.core.classes.history import History
from lessonloop.core.guard.symptoms.rates import Rate
from lessonloop.core.guard.symptoms.verdicts import Observed
from lessonloop.core.health import answers, wording
from lessonloop.core.health.series import series_of
from lessonloop.core.health.stats import Share, Stats

_MOST_CONCERNS = 15
_PLOT_WIDTH = 60


def _share(share: Share) -> dict[str, object]:
    return {"measured": share.measured, "recurred": share.recurred, "recurrence_rate": share.rate}


def described(stats: Stats) -> dict[str, object]:
    delays, activity = stats.delays, stats.activity
    return {
        **_share(stats.overall),
        "project": stats.project,
        "client": stats.client,
        "mtbr_days": stats.mtbr_days,
        "undated": len(stats.undated),
        "unplaced": stats.unplaced,
        "by_strength": {strength: _share(stats.among(strength)) for strength in STRENGTHS},
        "by_scope": {scope: _share(stats.among(scope=scope)) for scope in SCOPES},
        "grid": [{"strength": cell[0], "scope": cell[1], **_share(stats.among(*cell))} for cell in CELLS],
        "delay": {
            "mean_days": delays.mean,
            "median_days": delays.median,
            "known": len(delays.days),
            "unknown": delays.unknown,
        },
        "hook": {"since": str(activity.since), **activity.among},
        "attention": [
            {"id": each.class_id, "reason": each.reason, "detail": each.detail} for each in stats.concerns
        ],
        "ambiguous": [{"key": str(key), "entries": places} for key, places in stats.ambiguous.items()],
        "problems": stats.problems,
        "classes": [_described_class(stats, each) for each in stats.histories],
    }


def _described_class(stats: Stats, history: History) -> dict[str, object]:
    error_class = history.error_class
    last_fired = stats.activity.of(error_class.id).last
    return {
        "id": error_class.id,
        "title": error_class.title,
        "status": error_class.status or None,
        "measured": bool(history.measures),
        "incidents": len(history.incidents) + len(history.undated),
        "recurrences": len(history.recurrences),
        "mtbr_days": history.mtbr_days,
        "undated": len(history.undated),
        "recurrence_keys": [str(each.key) for each in history.recurrences],
        "undated_keys": list(map(str, history.undated)),
        "measures": [
            {"date": str(day), "strength": measure.strength or None, "scope": measure.scope or None}
            for day, measure, *_ in history.measures
        ],
        "fired": stats.activity.fired(error_class.id),
        "firing_rate": stats.activity.rate(error_class.id),
        "last_fired": last_fired and str(last_fired),
        "observed": _described_observation(stats.observed[error_class.id]),
    }


def _described_observation(observed: Observed) -> dict[str, object]:
    days = observed.before.affected_days | observed.after.affected_days
    return {
        "verdict": observed.verdict,
        "before": observed.before.to_json(),
        "after": observed.after.to_json(),
        "pauses": observed.after_pauses,
        "repeats": observed.repeats,
        "needed": observed.needed and observed.needed._asdict(),
        "lacks": observed.lacks,
        "cost": {"before": _cost(observed.before), "after": _cost(observed.after)},
        "last_seen": str(max(days)) if days else None,
        "by_client": {
            name: {"before": before.to_json(), "after": after.to_json()}
            for name, before, after in answers.split_by(observed, lambda each: each.client)
        },
    }


def _cost(rate: Rate) -> dict[str, int]:
    return {name: getattr(rate, name) for name in ("occurrences", "calls", "seconds", "interventions")}


def _answer_lines(answer: answers.Answer) -> Iterator[str]:
    observed = answer.observed
    sides = (observed.before, observed.after) if observed.measure else (observed.before,)
    yield f"{answer.label:12}{answer.error_class.id}  {answer.error_class.title}"
    details = (
        str(series_of(observed, _PLOT_WIDTH)),
        "Conversations: " + " → ".join(map(answers.rate_in_words, sides)),
        "Cost: " + " → ".join(map(answers.cost_in_words, sides)),
        answers.verdict_in_words(observed),
        answers.pauses_in_words(observed),
    )
    yield from (" " * 12 + each for each in details if each)


def lines(stats: Stats) -> Iterator[str]:
    yield f"{answers.lead(stats)}."
    if found := answers.answers_of(stats):
        yield from filter(None, (answers.total_cost(stats), answers.left_out(stats)))
    for answer in found:
        yield from ("", *_answer_lines(answer))
    yield ""
    yield wording.headline(stats) + (f" in {stats.project}." if stats.project else ".")
    if stats.overall.measured:
        yield ""
        yield f"  {'recurred':13}" + "".join(f"{scope:12}" for scope in SCOPES).rstrip()
        for strength in STRENGTHS:
            shares = (wording.share_in_words(stats.among(strength, scope)) for scope in SCOPES)
            yield f"  {strength:13}" + "".join(f"{each:12}" for each in shares).rstrip()
    yield ""
    yield f"Between recurrences  {wording.mtbr_in_words(stats)}"
    yield f"To the shared layer  {wording.delay_in_words(stats)}"
    yield f"Firing rates         {wording.calls_in_words(stats)}"
    if listed := [
        each for each in stats.histories if each.measures or stats.activity.fired(each.error_class.id)
    ]:
        yield ""
        yield "Class  Recurrences   Between  Undated  Fires"
        yield from (_class_line(stats, each) for each in listed)
    if stats.concerns:
        yield ""
        yield "Needs attention"
        yield from (
            f"{each.class_id}  {each.reason:11}{each.detail}" for each in stats.concerns[:_MOST_CONCERNS]
        )
        if len(stats.concerns) > _MOST_CONCERNS:
            yield f"and {len(stats.concerns) - _MOST_CONCERNS:,} more, which --json lists"


def _class_line(stats: Stats, history: History) -> str:
    error_class, mtbr = history.error_class, history.mtbr_days
    rate = stats.activity.rate(error_class.id)
    recurrences = len(history.recurrences) if history.measures else "–"
    between, fires = "–" if mtbr is None else f"{mtbr:.1f} d", "–" if rate is None else f"{rate:.1%}"
    figures = f"{recurrences:>13}{between:>10}{len(history.undated):9}{fires:>7}"
    return f"{error_class.id}{figures}  {shorten(error_class.title, 54)}"
