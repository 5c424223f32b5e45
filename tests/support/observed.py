"""Days of an agent's work, with and without one mistake, and a class whose symptom shows it."""

from datetime import UTC, datetime, timedelta

from support.history import catalog, measure, section
from support.transcripts import Conversation

FIRST_DAY = datetime(2026, 5, 1, 12, tzinfo=UTC)
ERROR = "Exit code 2\nmake: *** No rule to make target 'docs'.  Stop."
SYMPTOM = """[[symptom]]
tools = ["shell"]
call_pattern = 'make docs'
pattern = 'No rule to make target'"""
PAUSE = """[[trigger]]
on = "before_tool"
tools = ["shell"]
pattern = 'make docs'
mode = "pause"
fires = ["make docs"]
quiet = ["make site"]"""


def day(number):
    return str((FIRST_DAY + timedelta(number)).date())


def saved(talk, home, when):
    """`when` is a day's number, or a time. Each record comes ten seconds after the last."""
    start = FIRST_DAY + timedelta(when) if isinstance(when, int) else when
    for step, row in enumerate(talk.rows):
        row.setdefault("timestamp", (start + timedelta(seconds=10 * step)).isoformat())
    name = "-".join(filter(None, (talk.common["sessionId"], talk.common["agentId"])))
    return talk.save(home / "projects" / "p" / f"{name}.jsonl")


def work(site, days, *, goes_wrong=False, folder=None, each=1):
    """`each` conversations on each of `days`. Gives their files."""
    files = []
    for number in days:
        for _ in range(each):
            name = f"talk-{len(list(site.workspace.home.glob('projects/p/*')))}-{number}".replace(":", "")
            talk = Conversation(name.replace(" ", ""), folder or site.shop).prompt("Build the manual.")
            if goes_wrong:
                talk.run("make docs", ERROR, is_error=True).run("cat Makefile").run("make -C docs")
            files.append(saved(talk.run("ls").answer("Done."), site.workspace.home, number))
    return files


def watched(number=1, measured_on=10, *tables, status="COVERED-class"):
    """A class with the symptom, and with a measure unless `measured_on` is None."""
    taken = [] if measured_on is None else [measure(day(measured_on), "hook", "class")]
    return section(number, f"shop:W-{number:03} ({day(0)})", *(tables or [SYMPTOM]), *taken, status=status)


def before_the_measure(site, *tables):
    """The mistake in 4 of 8 conversations, on 4 of 8 days, and a measure on day 10."""
    catalog(site, watched(1, 10, *tables))
    return work(site, range(0, 8, 2), goes_wrong=True) + work(site, range(1, 8, 2))
