"""Stores what this version writes and answers, under tests/fixtures/released/VERSION. Run it to release.

All text is invented. The commands and the dispatcher are the real ones, on a clock that stands still.
"""

import json
import os
import shlex
import sys
import tempfile
from datetime import datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import time_machine

from lessonloop.core.store.workspace import Workspace
from support import released
from support.advisor import ScriptedAdvisor
from support.hook import Agent, armed_class, write_catalog
from support.isolation import isolate
from support.site import git, run, run_json
from support.transcripts import Conversation

STORED = ("home", "client", "codex", "shop", "склад", "crontab")
CHECKED = {"pattern": r"\bmigrate\b", "check": ["scripts/has-backup"], "projects": ["shop"]}
CHECKED |= {
    "fires": [{"text": "migrate", "files": {"backup": ""}}],
    "quiet": [{"text": "migrate", "files": {"backup": "rows"}}],
}
FORCED = {"pattern": r"--force\b", "fires": ["reindex --force"], "quiet": ["reindex --help"]}
WIPING = {"pattern": r"\bwipe\b", "mode": "block", "fires": ["wipe orders"], "quiet": ["list orders"]}
PROSE = """## A warning was silenced unread

**Statement.** A warning is switched off because it is in the way.

**Manifestations.** shop:W-020 (2026-02-01), shop:W-021 (2026-02-09)

**Trigger-signature.** PreToolUse on `Bash`, if the command matches `--no-warnings` and the day is busy.

**Question.** What does the warning say?

**Current measure.** A rule in the style guide since 2026-02-10.

**Status.** OPEN
"""
INSTRUCTIONS = """# Shop

- Build the manual with `make docs`.

- Never run `make clean`, because it throws the slow build cache away.

- Never run `make reset`.
"""
OWN_SETTINGS = {
    "model": "any",
    "hooks": {
        "PreToolUse": [{"matcher": "Agent", "hooks": [{"type": "command", "command": "lessons_gate.py"}]}]
    },
}
STORY = """
init shop
init склад
class measure C-001 --strength hook --scope narrow --date 2026-03-05 --text "The trigger pauses reindex."
add --project shop "expected a typo → got a typo"
sort {typo} trash
add --project shop "expected prices in cents → got whole units → workaround ask the price list"
sort {cents} local --layer L1
add --project shop "expected a dry run → got a deleted index → workaround read the flag"
sort {index} class --class C-001
sort {остатки} class --class C-002 --kind P
sort {накладные} local
add --project shop "expected one file staged → got all → workaround stage by name"
sort {staged} doctrine --topic git --to склад
doctrine move shop:W-023 L1
add --project склад "ожидал UTF-8 → получил cp1251 → обход называть кодировку"
sort {cp1251} doctrine --topic кодировки --to shop
add --project shop "expected a backup → got none → workaround look first"
sort {backup} class --class C-002
undo
hooks install --switch-off theirs
hooks install --client codex
schedule install
checks trust
checks run
"""
TOUR = """
restore
projects
inbox
history
stats
doctor
suggest "a forceful flag deleted the index"
suggest -
advise --limit 0
advise --again --dry-run
advise status
advise off
advise use ollama tiny
scan
scan --dry-run
instructions --project shop
instructions budget --project shop
instructions advise --project shop --dry-run
instructions arm CLAUDE.md:7 --project shop --dry-run
instructions shrink CLAUDE.md:5 --project shop
undo
starters
claims checks --project shop --name lint "make style"
stats --client claude
class list
class show C-001
class recurrence C-001
trigger verify
trigger backtest client/projects
trigger accept
checks list
checks run
checks trust --revoke
checks trust --yes
claims audit --dry-run
claims ledger
claims condense
claims dismiss {claim}
doctrine list
doctrine show shop:W-023
doctrine budget
doctrine history git
doctrine review web:W-001 L1 --where "before a write"
doctrine list
doctrine tell shop:W-023 shop
doctrine move shop:W-023 L1 --class C-001
doctrine shrink shop:W-023
arm --history client/projects
arm C-003 --measure
arm C-003 --accept
undo
arm C-003 --no-signature
add --project shop "expected a list → got a page"
import --project shop shop/notes.md
harvest --rescan
sort {backup} doctrine --topic data --class C-002 --to склад
sort {ярлыки} local
sort {coupon} class --class C-003
undo
sort {coupon} trash
sort {lint-all} fix --dry-run
class lower C-001
class off C-001 --project склад
class year 2026 --project склад
class new
class replace C-007
class join C-007 shop:W-001
class move shop:W-020 C-001 --from C-003
class measure C-001 --strength elimination --scope class
class retire C-007
class retire C-007
class reopen C-007
class merge C-007 C-003
commit
sync --push-all
tick --force
hooks off
hooks on
hooks uninstall --client codex
hooks uninstall
hooks install
hooks install --client codex
schedule uninstall
schedule install
init shop --starter
"""
INPUTS = {"suggest -": '{"text": "a flag"}\n', "class new": PROSE}
INPUTS["class replace C-007"] = PROSE.replace("## A warning", "## C-007 — A notice")


class Ids(dict):
    """`{word}` is the open lesson that holds the word, and `{claim}` a contradicted claim."""

    def __missing__(self, word):
        if word == "claim":
            return run_json("claims", "ledger", "--verdict", "contradicted")[0]["id"]
        return next(each["id"] for each in run_json("inbox") if word in each["text"])


def steps(lines):
    return (shlex.split(line.format_map(Ids())) for line in lines.strip().split("\n"))


def write(path, text, *, windows=False):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(("\ufeff" + text.replace("\n", "\r\n") if windows else text).encode())


def write_what_the_user_had(root):
    classes = armed_class(1, FORCED), armed_class(2, CHECKED), PROSE.replace("## ", "## C-003 — ")
    write_catalog(root / "home/references/error-classes.md", *classes)
    git("home/references", "init", "-b", "main")
    write("home/lessonloop/config.toml", '# Mine.\nformat = 1\n\n[settings]\nplatform_terms = ["kafk*"]\n')
    write("client/settings.json", json.dumps(OWN_SETTINGS, indent=2) + "\n")
    write("crontab", "0 3 * * * backup\n")
    released.write_script(root / "shop/scripts/has-backup", "#!/bin/sh\ntest -s backup\n")
    write("shop/backup", "rows\n")
    write("shop/notes.md", "# Lessons\n\n- 2026-01-05 Always restart the worker after a settings change.\n")
    inbox = (
        "# Входящие\n\n- [ ] ожидал остатки → получил нули → обход сверить выгрузку\n"
        "- [ ] накладные нумеруются с января\n- [ ] ярлыки печатаются парами\n"
    )
    journal = "# Журнал\n\n### W-004 — Сверка пропущена\n- **Дата**: 12.03.2026\n\nСм. также W-002.\n"
    journal += "\n### W-005 (19.03): Ярлык не напечатан\nПринтер молчал.\n"
    for name, text in (("lessons-inbox", inbox), ("work-incidents", journal), ("lessons", "# Уроки\n")):
        write(f"склад/audit/{name}.md", text, windows=True)


def let_agents_work(root):
    agent = Agent(root / "shop")
    agent.prompt()
    agent.shell("reindex --force")
    agent.shell("reindex --force")
    Agent(root / "shop", agent="a1").stop(
        "Done.\n\nLESSONS:\n- expected one coupon → got two → workaround dedupe"
    )
    Agent(root, "s2", "a2").stop("Done.\n\nLESSONS:\n- expected a project → got a bare folder")
    for number, output in enumerate(["3 passed in 0.1s", *["1 failed, 2 passed in 0.1s"] * 3]):
        talk = Conversation(f"t{number}", root / "shop").prompt("Test it.", timestamp=released.NOW)
        talk.run("pytest --no-warnings --force", output, is_error=bool(number), timestamp=released.NOW)
        talk.answer("All tests pass.").rows[-1]["timestamp"] = released.NOW
        talk.save(root / f"client/projects/shop/t{number}.jsonl")
    assert run("claims", "audit").exit_code == 1


def pull_from_a_teammate(root):
    git(root, "init", "--bare", "-b", "main", "team.git")
    git("home/references", "remote", "add", "origin", root / "team.git")
    run_json("sync")
    git(root, "clone", "team.git", "mate/references")
    catalog = Workspace(root / "mate").catalog_path
    write(catalog, f"{catalog.read_text(encoding='utf-8')}\n{armed_class(4, WIPING)}")
    rule = "## 2026-04-01 — Lock first\n\n**Rule.** Lock first.\n\n**Source.** web:W-001\n"
    write("mate/references/locks.md", f"# locks\n\n{rule}")
    git("mate/references", "add", ".")
    git("mate/references", "commit", "--author=Teammate <mate@example.invalid>", "-m", "Block wiping")
    git("mate/references", "push")
    run_json("sync")


def work_on(root, days, *commands):
    """One conversation a day, so many days ago. A command fails if it comes with its error."""
    for back in days:
        start = datetime.fromisoformat(released.NOW) - timedelta(back)
        talk = Conversation(f"day-{back}", root / "shop").prompt("Build the manual.").run("ls")
        for command, *error in commands:
            talk.run(command, f"Exit code 2\n{error[0]}" if error else "ok", is_error=bool(error))
        for second, row in enumerate(talk.answer("Done.").rows):
            row["timestamp"] = (start + timedelta(seconds=second)).isoformat()
        talk.save(root / f"client/projects/shop/day-{back}.jsonl")


def scan_and_prove(root):
    """A finding that was fixed and a rule that was armed, twenty days ago, and the work since."""
    write("shop/CLAUDE.md", INSTRUCTIONS)
    docs = ("make docs", "make: *** No rule to make target 'docs'.  Stop."), ("make site",)
    lint = ("npm run lint-all", 'npm error Missing script: "lint-all"'), ("npm run lint",)
    work_on(root, range(28, 21, -1), *docs, *lint, ("make clean",))
    with time_machine.travel(datetime.fromisoformat(released.NOW) - timedelta(20), tick=False):
        (finding,) = (each for each in run_json("scan") if "make docs" in each["title"])
        run_json(
            "sort", finding["id"], "fix", "--by", "instruction", "--text", "- Build it with `make site`."
        )
        run_json("instructions", "arm", "CLAUDE.md:5", "--project", "shop")
    work_on(root, range(12, 0, -1), ("make site",), *lint)
    run_json("scan")
    # Its client has since deleted the oldest transcript.
    (root / "client/projects/shop/day-28.jsonl").unlink()


def take_advice(root):
    advisor = ScriptedAdvisor(root / "advisor", {"opinions": {"backup": {"classes": ["C-002"]}}})
    assert run("advise", "use", "command", "--", *advisor.argv).exit_code == 0
    run_json("advise")
    run_json("advise", "use", "ollama", "tiny")


def write_workspace(root):
    write_what_the_user_had(root)
    for arguments in steps(STORY):
        run_json(*arguments)
    let_agents_work(root)
    pull_from_a_teammate(root)
    scan_and_prove(root)
    run_json("tick")
    take_advice(root)
    # Left for `restore`, as after a stash.
    run_json("sort", run_json("add", "--project", "unregistered", "a stashed one")[0]["id"], "local")
    (root / "home/lessonloop/unregistered/audit/lessons.md").unlink()
    # Left for the next harvest.
    with open("склад/audit/project-incidents.md", "a", encoding="utf-8") as journal:
        journal.write("\n### P-007 — Весы округляют вниз\n- **Дата**: 2026-04-09\n")


def contract():
    commands = {
        name: {"takes": sorted(released.grammar(command)), "demands": released.demands(command)}
        for name, command in released.commands().items()
    }
    tour = []
    for arguments in steps(TOUR):
        stdin = INPUTS.get(" ".join(arguments))
        status, shape = released.answer(arguments, stdin)
        bare = {fact.rpartition(":")[0] for fact in shape}
        tour.append(
            {"run": arguments, "stdin": stdin, "exit": status, "json": " ".join(sorted(shape - bare))}
        )
    lines = [f"  {json.dumps(name)}: {json.dumps(facts)}" for name, facts in commands.items()]
    runs = [f"  {json.dumps(each, ensure_ascii=False)}" for each in tour]
    return '{{"commands": {{\n{}\n}},\n"tour": [\n{}\n]}}\n'.format(",\n".join(lines), ",\n".join(runs))


def enter(root):
    os.environ.update(released.environment(root))
    os.chdir(root)


def main():
    stored = released.RELEASED / version("lessonloop")
    if stored.exists():
        sys.exit(f"{stored} exists. What was released is never written again; delete it only if it was not.")
    moment = datetime.fromisoformat(released.NOW)
    with tempfile.TemporaryDirectory() as scratch, time_machine.travel(moment, tick=False):
        folder = Path(scratch).resolve()
        isolate(folder)
        os.environ.update(GIT_AUTHOR_DATE=released.NOW, GIT_COMMITTER_DATE=released.NOW)
        enter(folder / "written")
        write_workspace(folder / "written")
        released.pack(folder / "written", STORED, stored)
        enter(folder / "read")
        released.unpack(stored, folder / "read")
        write(stored / "contract.json", contract())


if __name__ == "__main__":
    main()
