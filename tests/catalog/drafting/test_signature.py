import random

import pytest

from lessonloop.catalog.drafting.signature import draft_signature
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.examples import missing_examples, try_examples
from lessonloop.catalog.triggers.schema import trigger_problems
from lessonloop.core.clients import known_tools
from support.triggers import Agent, shell


def drafted(signature, **fields):
    return draft_signature(
        ErrorClass.draft("en", title="A cause", signature=signature, **fields), known_tools()
    )


def after(text, *earlier):
    return {"text": text, "earlier": list(earlier)}


DENIED = {"tool": "write", "path": "a.py", "denied": True}
# The prose, the event and tools that it means, a call that must fire, and calls that must not.
# fmt: off
READINGS = [
    (r"PreToolUse on `Bash` when the command matches `(?i)drop\s+table` and no `pg_dump` ran earlier.",
     "before_tool shell", "psql -c 'DROP TABLE a'", [after("psql -c 'DROP TABLE a'", "pg_dump x"), "ls"]),
    ("A shell command containing `terraform apply`, unless `terraform plan` ran in the last 2 calls.",
     "before_tool shell", after("terraform apply", "terraform plan", "ls", "ls"),
     [after("terraform apply", "terraform plan")]),
    ("Before a `git push --force`.", "before_tool shell", "git push origin --force",
     ["git push --force-with-lease", "git push; rm --force a"]),
    ("An edit to `migrations/*.sql` that contains `DROP` or `TRUNCATE`.", "before_tool write",
     {"path": "db/migrations/1.sql", "text": "truncate a"},
     [{"path": "a.sql", "text": "DROP a"}, "SELECT 1"]),
    ('Stop hook: the answer says "fixed" or "works now" and no test was run in this turn.', "stop",
     after("It works now", "pytest", {"prompt": "go on"}), [after("Fixed.", "pytest"), "Still broken"]),
    ("PostToolUse on Bash, if the command contains `pip install` and the output matches `WARN|ERROR`.",
     "after_tool shell", {"text": "pip install a", "output": "ERROR"}, [{"text": "ls", "output": "ERROR"}]),
    ("After `npm install`, when the output contains `deprecated`.", "after_tool shell",
     {"text": "npm install", "output": "deprecated"}, [{"text": "npm install", "output": "ok"}]),
    ("A script run with `--force`, unread so far.", "before_tool shell", "python a.py --force",
     [after("python a.py --force", {"path": "a.py"})]),
    ("The third edit of the same file within 10 calls.", "before_tool write",
     {"path": "a", "earlier": [{"tool": "write", "path": "a", "times": 2}]},
     [{"path": "a", "earlier": [{"tool": "write", "path": "b", "times": 2}]}]),
    ('The prompt mentions "production" or "prod".', "prompt", "Ship to PROD", ["a product"]),
    ("A command fails with `Permission denied`.", "tool_failed shell", "x: Permission denied",
     ["No such file"]),
    ("An edit that removes `assert` from `tests/**`.", "before_tool write",
     {"old_text": "assert a", "text": "pass"}, [{"old_text": "assert a", "text": "assert b"}]),
    (r"PreToolUse on Write where file_path matches `\.(pem|key)$`.", "before_tool write",
     "a/b.key", ["a.keys"]),
    (r"PreToolUse (Bash); command matches `rm\s+-rf`; unless it contains `/tmp/`.", "before_tool shell",
     "rm -rf a", ["rm -rf /tmp/a"]),
    ("`kubectl delete` after `kubectl config` was run, in project `billing`.", "before_tool shell",
     after("kubectl delete a", "kubectl config b"),
     ["kubectl delete a", after("kubectl delete a", "kubectl config b") | {"project": "shop"}]),
    ('A subagent brief longer than 20 characters that does not mention "checkpoint".', "before_tool agent",
     "x" * 21, ["x" * 20, "a checkpoint " * 3]),
    ("git reset --hard or git clean -fd with no git stash earlier.", "before_tool shell", "git clean -fd",
     [after("git reset --hard", "git stash")]),
    ("PreToolUse Bash matching `sed -i` right after a denied call.", "before_tool shell",
     after("sed -i s/a/b/ c", DENIED), ["sed -i s/a/b/ c"]),
    ("A new file under `src/` with non-ASCII characters.", "before_tool write", "é", ["e"]),
    ("PreToolUse on `mcp__forge__merge`. Only if `gh pr checks` did not run earlier.",
     "before_tool mcp__forge__merge", "1", [after("1", "gh pr checks")]),
    ("Bash: `curl .*\\| *sh`. Quiet if `shasum` ran earlier.", "before_tool shell", "curl a | sh",
     [after("curl a | sh", "shasum a")]),
    ("`docker run` has no `--rm`.", "before_tool shell", "docker run a", ["docker run --rm a"]),
    ("PreToolUse on Bash or Write containing `(?i)todo|\nfixme`.", "before_tool shell write",
     "FIXME", ["done"]),
    ("Команда с `docker system prune`, если перед этим не запускался `docker ps`.", "before_tool shell",
     "docker system prune", [after("docker system prune", "docker ps")]),
    ("Правка файла `*.yaml`, содержащая `latest`, без слова «pinned».", "before_tool write",
     "image: a:latest", ["latest # Pinned", {"path": "a.md", "text": "latest"}]),
    ("Третья подряд правка одного и того же файла.", "before_tool write",
     {"path": "a", "earlier": [{"tool": "write", "path": "a", "times": 2}]},
     [{"path": "a", "earlier": [{"tool": "write", "path": "a", "times": 2}, "ls"]}]),
    ("Перед `git commit`, если ранее выполнялся `git add -A`.", "before_tool shell",
     after("git commit", "git add -A"), [after("git commit", "git add a")]),
    ("Вывод команды содержит `Traceback`.", "after_tool shell", "Traceback", ["ok"]),
    ("В промпте есть слова «срочно» или «быстро».", "prompt", "Срочно почини", ["не спеши"]),
    ("PreToolUse на `Bash`, если в команде есть `ssh|scp` И кириллица либо обратная кавычка.",
     "before_tool shell", 'ssh a "echo два слова"', ["ssh a ls", "echo я"]),
    (r"PreToolUse на Write в `deploy\secrets\`, которого ещё нет на диске.", "before_tool write",
     "a/deploy/secrets/b", ["deploy/b", {"path": "deploy/secrets/b", "new_file": False}]),
    ("Any Edit or Write whose target is `yarn.lock`.", "before_tool write", "a/yarn.lock", ["a/yarn.js"]),
    ('The final answer says "should work", and `pytest` was never run during the turn.', "stop",
     "It should work", [after("It should work", "pytest")]),
    ('Launching a subagent whose prompt lacks the word "acceptance".', "before_tool agent",
     "Go", ["Acceptance: it builds"]),
    ("Запись в файл `*.yml`, в новом тексте которой есть `password`.", "before_tool write",
     "password: a", ["user: a"]),
]
# fmt: on


@pytest.mark.parametrize(("prose", "event", "hit", "misses"), READINGS)
def test_the_draft_means_what_the_prose_says(prose, event, hit, misses):
    draft = drafted(prose)
    [trigger] = draft.triggers
    assert " ".join([trigger["on"], *trigger.get("tools", [])]) == event
    assert [each.text for each in draft.dropped] == []
    assert not missing_examples(trigger) and all(trial.ok for trial in try_examples(trigger, known_tools()))
    trials = try_examples(trigger | {"fires": [hit], "quiet": misses}, known_tools())
    assert [trial.fired for trial in trials] == [True] + [False] * len(misses)


@pytest.mark.parametrize(
    ("prose", "dropped"),
    [
        ("When the agent runs `alembic upgrade` against production.", [("against production", True)]),
        (r"Edit of `*.py` matching `except\s*:`, except in `tests/`.", [("except in `tests/`", True)]),
        ("Bash with `cp -r`. A tired agent does this too.", [("A tired agent does this too", False)]),
        ("Bash with `cp -r`. Only when the disk is shared.", [("Only when the disk is shared", True)]),
        ("Команда `git push`, если ветка чужая.", [("ветка чужая", True)]),
    ],
)
def test_what_no_key_holds_is_marked(prose, dropped):
    draft = drafted(prose)
    assert len(draft.triggers) == 1
    assert [(each.text, each.widens) for each in draft.dropped] == dropped
    assert all(draft.prose[slice(*each.span)] == each.text for each in draft.dropped)


@pytest.mark.parametrize(
    "exception",
    [
        ", кроме случаев, когда в ней есть",
        ", за исключением тех случаев, где есть",
        ", за исключением",
        ", исключая",
        ", но не тогда, когда есть",
        " вне",
        " вместо",
        ". Исключение:",
        ", but not when it contains",
        ", except in cases where it contains",
        ", except for commands that contain",
        ", excluding",
        " on anything other than",
        " outside",
        ", apart from",
        ", ignoring",
        " instead of",
        " that omits",
        ". Exception:",
    ],
)
def test_an_exception_keeps_the_trigger_quiet(exception):
    draft = drafted(f"Bash: `chmod 777`{exception} `/tmp/`.")
    trials = try_examples(
        draft.triggers[0] | {"fires": ["chmod 777 /srv/a"], "quiet": ["chmod 777 /tmp/a"]}, known_tools()
    )
    assert [trial.fired for trial in trials] == [True, False]
    assert draft.dropped == []


def test_a_folder_that_is_excepted_is_not_the_one_watched():
    draft = drafted("An edit outside `src/` that contains `TODO`.")
    assert "path" not in draft.triggers[0]
    assert [each.text for each in draft.dropped] == ["outside `src/`"]


@pytest.mark.parametrize(
    "prose",
    [
        "После выполнения команды `npm install` в её выводе появляется `deprecated`.",
        "PostToolUse Bash: команда `npm install` вернула `deprecated`.",
        "After the command `npm install`, `deprecated` appears in its output.",
        "PostToolUse on Bash: the command `npm install` reports `deprecated`.",
        "The command `npm install` prints `deprecated`.",
        "`npm install` fails with `deprecated`.",
        "`npm install` runs and its output contains `deprecated`.",
    ],
)
def test_a_command_and_its_output_are_kept_apart(prose):
    draft = drafted(prose)
    [trigger] = draft.triggers
    assert (trigger["call_pattern"], trigger["pattern"]) == (r"\bnpm\s+install\b", r"\bdeprecated\b")
    assert draft.dropped == []


def test_a_shared_condition_reaches_each_case_and_no_further():
    stop, write, shell = drafted(
        "Stop hook and PreToolUse on Write to `out/`: the text matches `(?i)always|never`; Bash with `sudo`."
    ).triggers
    assert stop["pattern"] == write["pattern"] == "(?i)always|never"
    assert (write["path"], "path" in stop, shell["pattern"]) == ("out/", False, r"\bsudo\b")


@pytest.mark.parametrize(
    "prose",
    [
        "None: `rm -rf` looks the same either way.",
        "Нет. Видно только по диффу: `assert`.",
        "Python that opens a text file and names no encoding.",
        "PreToolUse on Bash when the agent is in a hurry.",
        "PreToolUse on Write without `finally`.",
        "PreToolUse on Bash with `([a-z`.",
        "Already implemented: PreToolUse `gate.py` on `git push`.",
        "The model is `counter.py`, and so is `other`.",
        "Bash with `git push`, unless it contains `push`.",
        "Bash with `rm`. " * 1000,
    ],
    ids=lambda prose: prose[:40],
)
def test_no_trigger_is_invented(prose):
    assert drafted(prose).triggers == []


def test_a_draft_never_blocks_and_pauses_only_for_a_reason():
    assert drafted("Bash with `cp -r`.").triggers[0]["mode"] == "ask"
    assert drafted("Block any Bash with `cp -r`.").triggers[0]["mode"] == "pause"
    assert drafted("Bash with `cp -r`.", machine="irreversible = true").triggers[0]["mode"] == "pause"


def test_an_assumed_window_is_said():
    draft = drafted("Bash with `make`, если не было `git pull` в пределах N ходов.")
    assert draft.triggers[0]["within"] == 10 and "taken as 10 calls" in draft.notes[0]


def test_any_jumble_gives_only_valid_triggers_whose_examples_pass():
    chance = random.Random(4)
    pieces = [word for prose, *_ in READINGS for word in prose.split(" ")]
    pieces += [
        "`",
        "``",
        "(",
        ")",
        "«",
        "` `",
        "`…`",
        "`(?x)a #`",
        "`a{99999}|b`",
        "999 times",
        "\ue000",
        "\n- ",
    ]
    for _ in range(300):
        for trigger in drafted(" ".join(chance.choices(pieces, k=chance.randint(1, 25)))).triggers:
            assert trigger_problems(trigger) == [] and all(
                trial.ok for trial in try_examples(trigger, known_tools())
            )


def acts_on(draft, event):
    verdict = Agent(*draft.triggers).send(event)
    return "pause" if verdict.deny else "ask" if verdict.text else "quiet"


@pytest.mark.parametrize(
    ("signature", "mode"),
    [
        (r"PreToolUse on Bash, if the command contains `(?i)(--force|--all|--purge)`.", "pause"),
        (r"PreToolUse on `(git\s+push|npm\s+publish)`.", "pause"),
        ("PreToolUse on `send_mail`.", "pause"),
        ("PreToolUse on Bash with `pytest|make|taskkill`.", "ask"),
        ("PreToolUse on Write with `delete`.", "ask"),
    ],
)
def test_harm_is_paused(signature, mode):
    assert [each["mode"] for each in drafted(signature).triggers] == [mode]


def test_a_command_that_only_reads_is_not_paused_for_a_dropped_condition():
    unsure = drafted("Bash with `grep -v` or `sed -i` as a filter of records.", machine="irreversible = true")
    lines = ("grep -v a b 2>/dev/null | head", "grep -v a b > b", "sed -i /a/d b")
    assert [acts_on(unsure, shell(line)) for line in lines] == ["quiet", "pause", "pause"]
    sure = drafted("Bash with `grep -v`.", machine="irreversible = true")
    assert acts_on(sure, shell("grep -v a b")) == "pause"


def test_a_switch_of_the_input_in_a_regex_is_looked_for_in_the_input():
    draft = drafted("PreToolUse on Bash with `(nohup|run_in_background)`.")
    calls = (shell("train", input={"run_in_background": True}), shell("nohup train"), shell("train"))
    assert [acts_on(draft, call) for call in calls] == ["ask", "ask", "quiet"]


@pytest.mark.parametrize("name", ["send_mail", "mcp__post__*"])
def test_a_plugged_in_tool_is_found_under_its_servers_name(name):
    draft = drafted(f"PreToolUse on `{name}`.")
    assert acts_on(draft, Event("before_tool", tool="mcp__post__send_mail")) != "quiet"
    assert acts_on(draft, Event("before_tool", tool="mcp__disk__read_mail")) == "quiet"
