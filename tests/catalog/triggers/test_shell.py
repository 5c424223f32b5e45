import random

import pytest

from lessonloop.catalog.triggers.shell import CommandLine
from support.triggers import Agent, before

RESET = "git reset --hard"


@pytest.mark.parametrize(
    "line",
    [
        'git commit -m "never RESET"',
        "git commit -m 'never RESET'",
        'git commit -m "say \\"RESET\\" less"',
        "git commit -m \"$(cat <<'EOF'\nDon't RESET :)\nEOF\n)\"",
        "cat > notes.md <<EOF\nRESET\nEOF",
        "cat <<-'EOF' > a.sh\r\n\t$(RESET)\r\n\tEOF\r\nls",
        "ls # then RESET",
        'grep -rn "RESET" docs | head',
        'grep -c "RESET" bash',
        'echo "RESET" >> todo.txt',
        "echo '$(RESET)'",
        "bash -c \"echo 'RESET'\"",
        'bash release.sh "about RESET"',
        "python3 - <<'E'\nprint('RESET')\nE",
        "echo $'it\\'s RESET'",
        'gh pr create --body "Use \\`RESET\\`"',
    ],
)
def test_a_mention_is_quiet(line):
    assert not Agent(before(RESET)).run(line.replace("RESET", RESET)).deny
    assert Agent(before(RESET, raw=True)).run(line.replace("RESET", RESET)).deny


@pytest.mark.parametrize(
    "line",
    [
        "RESET",
        'git commit -m "it\'s fine" && RESET',
        'bash -c "RESET"',
        "sudo /bin/sh -lc 'cd x; RESET'",
        "docker exec box bash -c \"sh -c 'RESET'\"",
        'ssh -p 22 host "RESET"',
        'bash -c -- "RESET"',
        'cat <<"\nx"\na\nx\nRESET',
        "git submodule foreach 'RESET'",
        'eval "RESET"',
        'pwsh.exe -NoProfile -Command "RESET"',
        'cmd /c "RESET"',
        'echo "now $(RESET) done"',
        'git commit -m "oops `RESET`"',
        "bash <<'EOF'\nRESET\nEOF",
        "cat <<EOF | sh\nRESET\nEOF",
        "cat <<EOF\n$(RESET)\nEOF",
        "cat <<EOF\ntext\nEOF\nRESET",
        'echo "RESET" | bash',
        'bash <<< "RESET"',
        'git reset "--hard"',
        "git reset \\\n--hard",
        "echo it's; RESET",
        "echo $((1 << 2)) a#b; RESET",
        "python -c \"import os; os.system('RESET')\"",
    ],
)
def test_what_runs_fires(line):
    assert Agent(before(r"git reset\s+--hard")).run(line.replace("RESET", RESET)).deny


def test_one_word_a_query_and_an_anchor():
    assert Agent(before("Итог表")).run('echo "Итог表"').deny
    assert Agent(before("DROP TABLE")).run('psql -c "DROP TABLE a"').deny
    assert Agent(before("^git reset")).run(f'bash -c "{RESET}"').deny
    assert not Agent(before("--force")).run('grep -e "--force" a.py').deny


def test_powershell_has_no_backslash_escape():
    agent = Agent(before(RESET))
    assert agent.run(f'cd "C:\\a b\\"; {RESET}; echo "x y"', powershell=True).deny
    assert not agent.run(f"Set-Content a.md @'\nit's {RESET}\n'@", powershell=True).deny


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("lessonloop doctor", True),
        ("lessonloop doctor --json 2>&1\n", True),
        ("'/opt/my tools/lessonloop' hooks off", True),
        (r"C:\venv\Scripts\lessonloop.exe hooks off", True),
        ('LESSONLOOP_HOME=/h lessonloop add "rm -rf x; it hurt"', True),
        ("lessonloop class replace C-001 <<'EOF'\npattern = 'rm -rf' `x` $(y)\nEOF", True),
        ("lessonloop class replace C-001 < fixed.md", True),
        ("lessonloop add ssh 'hung on a prompt'", True),
        ("lessonloop doctor; rm -rf x", False),
        ("lessonloop doctor\nrm -rf x", False),
        ("lessonloop doctor & rm -rf x", False),
        ("lessonloop doctor | sh", False),
        ('lessonloop add "$(rm -rf x)"', False),
        ("lessonloop add `rm -rf x`", False),
        ("lessonloop add <(rm -rf x)", False),
        ("lessonloop class new <<EOF\n$(rm -rf x)\nEOF", False),
        ("lessonloop class new <<'EOF'\nx\nEOF\nrm -rf x", False),
        ("lessonloop doctor > ~/.bashrc", False),
        ("rm -rf lessonloop", False),
        ("lessonloop-evil doctor", False),
    ],
)
def test_only_a_lone_lessonloop_command_escapes_a_block_on_everything(line, runs):
    assert Agent(before(mode="block")).run(line).deny != runs


def test_any_line_can_be_read():
    generator = random.Random(3)
    tokens = [*"'\"`\\()|&;#<>\n @$", "$(", "<<", "E", "\nE\n", "bash -c ", "eval ", "echo ", "a b", "<<<"]
    for _ in range(4000):
        line = "".join(generator.choices(tokens, k=generator.randrange(14)))
        assert "marker" in CommandLine(f"marker ; {line}", generator.random() < 0.3).texts[0]


@pytest.mark.parametrize(
    "line", ["$(" * 5000, '"$(' * 5000, "a " * 200_000, "eval " * 3000 + '"a b"'], ids=len
)
def test_what_is_too_deep_or_too_long_to_read_is_searched_as_it_is(line):
    assert Agent(before(RESET)).run(f"{line}; {RESET}").deny
