import random

import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.schema import trigger_problems
from lessonloop.catalog.triggers.shell_commands import simple_commands
from support.triggers import Agent, before


def last(line, powershell=False):
    return simple_commands(line, powershell)[-1]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("A=1 sudo -u op nice -n 5 /usr/bin/GIT.exe -C 'my shop' clean -f 2>&1", "git clean -f -C my␣shop"),
        ("docker -H far compose -f a.yml down -v", "docker compose down -v -H far -f a.yml"),
        ("docker compose exec -T db dropdb shop", "dropdb shop"),
        ("pnpm --filter api exec prisma@5 db push", "prisma db push"),
        ("uv run --with x python -m pytest -q", "pytest -q"),
        ("ssh -p 22 host 'cd x && make clean'", "make clean"),
        ("kubectl exec db -c main -- sh -c 'make clean'", "make clean"),
        ("if true; then { make clean; }; fi; X=all; make $X", "make all"),
        ("bash <<'E'\nmake clean\nE", "make clean"),
        ("echo 'DROP  TABLE a;' | psql shop", "psql shop DROP TABLE a;"),
        ("find a -name '*.csv' | sort | xargs -n 1 rm", "rm a/**/*.csv"),
        ("git commit -m 'make clean --force'", "git commit -m make␣clean␣--force"),
    ],
)
def test_a_command_has_one_spelling(line, text):
    assert last(line).text == text


@pytest.mark.parametrize(
    ("line", "powershell", "targets"),
    [
        ('cd /srv && rm -r a ../b "$HOME/c" 2>/dev/null', False, ["/srv/a", "/b", "~/c"]),
        ("(cd /srv; ls); (rm a)", False, ["a"]),
        ("cd / && rm -r .", False, ["/"]),
        ('for d in a b; do rm -r "${d}/x"; done; rm "$d"', False, ["a", "b"]),
        ("cd a; git -C b restore c", False, ["a/b/c"]),
        ("cd a; make", False, ["a"]),
        (r"Remove-Item a,E:\B -ErrorAction Stop", True, ["a", "e:/b"]),
        (r"gci E:\a | % { ri $_.FullName }", True, ["e:/a/*"]),
        (r'cmd /c "cd /d E:\a & rd /s /q b"', True, ["e:/a/b"]),
    ],
)
def test_targets_follow_the_folder_and_the_variables_of_the_line(line, powershell, targets):
    assert last(line, powershell).targets == targets


def test_each_simple_command_is_judged_on_its_own():
    trigger = before(command=["deploy", "make ship"], unless_command=".* --dry-run")
    paused = ["sudo deploy", "deploy --dry-run && deploy", "ls; make -C web ship"]
    passed = ["deploy --dry-run", "grep deploy a", "deployer", "make shipment", "echo 'a; deploy'"]
    assert [line for line in paused + passed if Agent(trigger).run(line).deny] == paused


def test_a_command_that_went_ahead_passes_in_another_line():
    agent = Agent(before(command="deploy"))
    lines = ["deploy a", "deploy a | tail", "deploy a | tail", "ls; deploy a", "deploy a; deploy b"]
    assert [agent.run(line).deny for line in lines] == [True, True, False, False, True]


@pytest.mark.parametrize(
    ("earlier", "line", "is_paused"),
    [
        ("ls -la a/b", "rm -r /p/a/b/*", False),
        ("ls a", "rm -r a/b", True),
        ("ls a", "rm -r a b", True),
        ("mkdir -p a", "rm -r a/b", False),
        ("git clone https://example.org/x.git a", "rm -r a", False),
        ("ls", "rm -r *", True),
        ("ls ~/photos", "rm -r ~/photos", True),
        ("ls /p", "rm -r /p", True),
    ],
)
def test_a_folder_that_was_listed_or_made_is_seen_unless_it_is_a_wide_one(earlier, line, is_paused):
    agent = Agent(before(command="rm", unless_target="seen"))
    agent.run(earlier)
    assert agent.run(line).deny == is_paused


def test_a_request_counts_for_its_own_turn():
    agent = Agent(before("deploy", unless_prompt="ship it", within=1))
    agent.send(Event("prompt", text="Now ship it."))
    agent.idle(3)
    assert not agent.run("deploy a").deny
    agent.send(Event("prompt", text="Thanks."))
    assert agent.run("deploy b").deny


def test_keys_that_cannot_work_are_refused():
    assert "needs `command`" in trigger_problems(before("a", unless_target="seen"))[0]
    assert "Did you mean `temporary`" in trigger_problems(before(command="rm", unless_target="temporay"))[0]


def test_any_line_can_be_read():
    generator = random.Random(5)
    tokens = [*"'\"`\\(){}|&;#<>\n $=", "$(", "<<E\n", "\nE\n", "-C ", "-- ", " -c ", "for a in ", "$a"]
    programs = ("rm", "git", "sudo", "ssh", "cd", "find", "-exec", "cmd", "/c", "npm run", "xargs", "python")
    tokens += [f" {each} " for each in programs]
    for _ in range(4000):
        line = "".join(generator.choices(tokens, k=generator.randrange(14)))
        assert simple_commands(f"marker\n{line}", generator.random() < 0.3)[0].text == "marker"


@pytest.mark.parametrize(
    "line", ["$(" * 5000, "sudo " * 9000, "eval " * 3000, "a=$a$a; " * 3000, "(" * 9000], ids=lambda x: x[:5]
)
def test_a_line_that_is_too_deep_or_too_long_still_gives_its_first_commands(line):
    assert Agent(before(command="deploy")).run(f"deploy; a=x; {line}").deny
