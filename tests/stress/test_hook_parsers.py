"""The parsers behind the hook, on seeded odd text: reports, shell commands and triggers."""

import itertools
import marshal
from datetime import date
from types import SimpleNamespace

import pytest

from lessonloop.catalog.triggers import engine, shell_syntax
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.catalog.triggers.registry import assemble, compile_trigger
from lessonloop.catalog.triggers.schema import KEYS, trigger_problems
from lessonloop.catalog.triggers.shell import CommandLine
from lessonloop.core.capture.reports import lessons_in
from lessonloop.core.clients import known_tools
from lessonloop.core.store.inbox.lesson import as_item
from support.fuzz import chances, mutated, odd_value, soup
from support.triggers import Agent, before, outcomes, shell

REPORT = ["LESSONS:", "**Уроки**", "## Lessons", "\n", "\n", "\n- ", "\n  ", "none", "no\0ne", " → ", ". "]
SHELL = [
    *("'", '"', "`", "$(", ")", "(", "\\", "\n", " ", " ", ";", "|", "&&", "#", "$'", "@'", "\n'@", "a b"),
    *("<<", "<<-", "<<<", "EOF", "\nEOF\n", ">", "2>&1", "''", "X=1 "),
    *("bash -c ", "ssh h ", "eval ", "echo ", "grep ", "cat ", "psql ", "os.system(", "-m ", "lessonloop "),
]
WHOLE_COMMANDS = [
    *("git commit -m 'never dropdb x'", 'echo "it\'s dropdb x"', "cat > a <<'EOF'\ndropdb x '\nEOF", "cd a"),
    *('ls # dropdb x "', "echo \\' \\\"", "echo $((1 << 2))", 'echo "$(date "+%d %m")"', "dir C:\\a\\b"),
]
WRAPPERS = ["{}", "bash -c '{}'", 'echo "$({})"', "ssh h '{}'", "sh <<E\n{}\nE", "(cd a && {})", "x=`{}`"]
REGEX = [
    *(
        "(",
        ")",
        "(",
        ")",
        "[",
        "]",
        "|",
        "*",
        "+",
        "?",
        "{2}",
        "{",
        "}",
        "{1,",
        "\\",
        "^",
        "$",
        ".",
        "a",
        "я",
    ),
    *("(?i)", "(?x)", "(?V1)", "(?V0)", "(?a)", "(?L)", "(?u)", "(?r)", "(?f)", "(?:", "(?<=", "(?#", "(?|"),
    *(
        "(?P<file>",
        "(?R)",
        "(?1)",
        "(?(1)",
        r"\1",
        r"\K",
        r"\p{L}",
        r"\N{",
        r"\L<a>",
        "{e<=1}",
        "(*SKIP)",
        "--",
    ),
]
TRIGGER = before(
    ["a", "b"],
    tools=["shell", "Write"],
    path="*.{py,sh}",
    input={"timeout": 1},
    unless_read=r"\S+",
    count=2,
    fires=["a b", {"text": "a", "earlier": ["a", {"path": "a.py", "times": 2}, {"prompt": "x"}]}],
    quiet=[{"tool": "write", "input": {"a": 1}, "earlier": [{"text": "a", "denied": True}]}],
)


def test_whatever_a_report_yields_can_be_stored():
    found = 0
    for chance in chances(3000):
        for lesson in lessons_in(f"LESSONS:{soup(chance, REPORT, 20)}"):
            assert as_item(lesson, "stamp").startswith("- [ ] ")
            found += 1
    assert found > 1000


def test_no_text_before_a_section_hides_its_lessons():
    for chance in chances(2000):
        report = f"{soup(chance, REPORT, 20)}\n\nLESSONS:\n- one thing\n- другое дело"
        assert lessons_in(report)[-2:] == ["one thing", "другое дело"]


def test_no_text_after_a_command_hides_it_or_makes_it_ours():
    for chance in chances(800):
        line = CommandLine(f"dropdb x; {soup(chance, SHELL, 25)}", powershell=chance.random() < 0.3)
        assert line.texts[0].startswith("dropdb x;") and not line.is_own()
        assert all(line.files_read())


def test_a_command_is_seen_among_mentions_of_it():
    for chance in chances(500):
        commands = chance.choices(WHOLE_COMMANDS, k=4)
        assert "dropdb" not in "".join(CommandLine("\n".join(commands)).texts)
        commands.insert(chance.randint(0, 4), chance.choice(WRAPPERS).format("dropdb x"))
        assert "dropdb x" in "".join(CommandLine("\n".join(commands)).texts)


@pytest.mark.parametrize(
    "unit", ["cat <<a\n", "@'a ", f"bash -c '{'a ' * 500}';", f"`{'a ' * 500}`"], ids=len
)
def test_the_work_on_a_huge_command_is_bounded_and_its_end_is_seen(unit, monkeypatch):
    class Counted(str):
        scanned = 0

        def find(self, *arguments):
            found = super().find(*arguments)
            Counted.scanned += len(self) - arguments[1] if found < 0 and len(arguments) == 2 else 0
            return found

    words, read_word = [], shell_syntax.Script._word
    monkeypatch.setattr(shell_syntax.Script, "_word", lambda script: words.append(1) or read_word(script))
    line = Counted(unit * (300_000 // len(unit)) + "\ndropdb x")
    assert CommandLine(line, powershell=unit[0] == "@").texts[0].endswith("dropdb x")
    assert len(words) < 60_000 and Counted.scanned < 20 * len(line)


def toml_value(chance):
    value = chance.choice([odd_value(chance), soup(chance, REGEX), date(2026, 3, 2), float("nan"), "turn"])
    return [] if value is None else value


def acts(trigger):
    """Whether it is valid. If so, it runs."""
    if problems := trigger_problems(trigger):
        assert all("`" in problem for problem in problems)
        return False
    registry = marshal.loads(marshal.dumps(assemble([compile_trigger(trigger, "C-1", "?")])))
    verdict = evaluate(registry, shell("a b яa", path="a.py"), {})
    assert bool(verdict.text) == any(firing.outcome == "asked" for firing in verdict.firings)
    try_examples(trigger, known_tools())
    return True


def test_a_trigger_is_refused_by_its_key_or_it_runs():
    valid = 0
    for chance in chances(1000):
        added = TRIGGER | {chance.choice(list(KEYS)): toml_value(chance)}
        trigger = chance.choice([added, mutated(chance, TRIGGER, toml_value)])
        valid += isinstance(trigger, dict) and acts(trigger)
    assert valid > 100


def test_a_regex_or_glob_is_refused_or_it_runs():
    valid = 0
    for chance in chances(1000):
        source = "".join(chance.choices(REGEX, k=chance.randint(1, 6)))
        valid += acts(before(**{chance.choice(["pattern", "unless_read", "unless_ran", "path"]): source}))
    assert valid > 300


@pytest.mark.parametrize(
    "source",
    ["(" * 16 + "a" + ")+" * 16, "(?x)(a{200}) { 200 }", "(a{200})(?#){200}", "a{9000}" * 3],
)
def test_a_regex_that_swells_when_compiled_is_refused(source):
    assert "repeats" in "".join(trigger_problems(before(source)))


@pytest.mark.parametrize(
    "source", [r"(a|aa)+$", r"^(\w+\s?|a+)+\1$", r"(?:(?R)|a)+b?$", r"(?:(a|aa)+$){e<=0}"]
)
def test_a_catastrophic_regex_leaves_the_others_their_time(source):
    verdict = Agent(*[before(source, "block")] * 4, before("!")).run("a" * 60 + "!")
    assert ("C-005", "asked") in outcomes(verdict)


def test_a_search_that_overruns_its_share_leaves_the_others_theirs(monkeypatch):
    clock = itertools.chain([0.0], itertools.repeat(1.0))
    monkeypatch.setattr(engine, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    verdict = Agent(before(r"(a|aa)+$", "block"), before("!")).run("a" * 60 + "!")
    assert outcomes(verdict) == [("C-001", "timed_out"), ("C-002", "asked")]
