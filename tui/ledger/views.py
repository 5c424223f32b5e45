"""How a ledger's entry is drawn: as a row, and with its evidence."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from lessonloop.catalog.triggers.text import cut
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.ledger.entries import RECORDED, STOP_AND_REFLECT, Entry, as_words
from lessonloop.core.capture.ledger.patterns import quoted
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Spread, field, ink, prose

VERDICTS = {"contradicted": ("✗", "bad"), "confirmed": ("✓", "good"), "false alarm": ("○", "muted")}
_ACTIONS = {STOP_AND_REFLECT: "the agent was sent back", RECORDED: "recorded only"}
_LONGEST = 4_000
_MOST_FIELDS = 40


def _safe(text: str) -> str:
    return mask(cut(text, _LONGEST))


def source(project: str, agent: str) -> Text:
    return ink((project, project_tone(project)), (f" {quoted(agent, 18)}" if agent else "", "muted"))


def tally(counts: Counter[str]) -> Text:
    shown = (
        ink((f"{mark} {counts[name]:,}", tone)) for name, (mark, tone) in VERDICTS.items() if counts[name]
    )
    return ink("  ").join(shown)


def entry_row(entry: Entry) -> list[Block]:
    mark, tone = VERDICTS[entry.verdict]
    day = f"{entry.at:%m-%d}" if entry.at else "     "
    claim = (quoted(entry.claim, 200), "strike" if entry.false_alarm else "")
    return [
        Spread(ink((f"{mark} ", tone), claim), ink(" ", source(entry.project, entry.agent))),
        Spread(
            ink((f"  {quoted(entry.gist, 200) or 'no evidence given'}", "muted")), ink((f" {day}", "muted"))
        ),
    ]


def entry_blocks(entry: Entry, roomy: bool) -> Iterator[Block]:
    mark, tone = VERDICTS[entry.verdict]
    gap = [BLANK] if roomy else []
    summary = as_words(entry.evidence.get("summary"))
    others = [(name, as_words(value)) for name, value in entry.evidence.items() if name != "summary"]
    yield field("Claim", prose(_safe(entry.claim), "strong"))
    yield from gap
    yield field("Evidence", prose(_safe(summary), tone) if entry.evidence else ink(("none given", "muted")))
    for name, value in others[:_MOST_FIELDS]:
        if value:
            yield field(f"  {quoted(name, 30)} ", ink((_safe(value), "code")))
    if more := others[_MOST_FIELDS:]:
        yield ink((f"  … and {len(more):,} more in {entry.file}", "muted"))
    yield from gap
    about = (entry.kind, entry.severity, _ACTIONS.get(entry.action, entry.action))
    remarks = "".join(f" · {quoted(each, 60)}" for each in about if each)
    yield field("Verdict", ink((f"{mark} {entry.verdict}", tone), (remarks, "muted")))
    when = f"{entry.at:%Y-%m-%d %H:%M}" if entry.at else "no time given"
    yield field("From", ink(source(entry.project, entry.agent), (f" · {when}", "muted")))
    if entry.session:
        yield field("Session", ink((quoted(entry.session, 60), "muted")))


def source_blocks(sources: Counter[tuple[str, str, str]], project: str) -> Iterator[Block]:
    """One project's agents, the most contradicted first."""
    agents = by_source(sources, project)
    yield ink((f"Agents of {project}", "strong"))
    for agent, counts in list(agents.items())[:12]:
        yield field(f"  {quoted(agent, 18) or 'unnamed'}", tally(counts), 22, "")


def by_source(sources: Counter[tuple[str, str, str]], project: str | None) -> dict[str, Counter[str]]:
    """Verdicts by project if `project` is None; else by agent, in that project or in all."""
    counts: dict[str, Counter[str]] = {}
    for (home, agent, verdict), count in sources.items():
        if not project or project == home:
            counts.setdefault(home if project is None else agent, Counter())[verdict] += count
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1]["contradicted"], pair[0])))
