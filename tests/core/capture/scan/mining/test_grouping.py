"""Which failures make a finding, and which are ordinary work."""

import pytest

from support.mistakes import Past, mine, pasts


@pytest.mark.parametrize(
    ("failed", "error", "worked", "title"),
    [
        (
            "rspec spec/cart{n}_spec.rb",
            "bash: rspec: command not found",
            "bundle exec rspec spec/cart{n}_spec.rb",
            "`rspec` fails: rspec: command not found",
        ),
        (
            "pytest",
            'Traceback (most recent call last):\n  File "x.py", line 1\n    import yaml\n  a\n  b\n'
            "ModuleNotFoundError: No module named 'yaml'",
            "uv run pytest",
            "`pytest` fails: ModuleNotFoundError: No module named 'yaml'",
        ),
        (
            "yarn typecheck",
            'yarn run v1.22.{n}\nerror Command "typecheck" not found.',
            "yarn type-check",
            '`yarn typecheck` fails: Command "typecheck" not found',
        ),
        (
            "grep -P 'a+' log{n}.txt",
            "grep: invalid option -- P",
            "grep -E 'a+' log{n}.txt",
            "`grep -P` fails: grep: invalid option -- P",
        ),
        (
            "pip install lib{n}",
            "error: externally-managed-environment",
            "uv pip install lib{n}",
            "`pip install` fails: externally-managed-environment",
        ),
        (
            "mix deploy --env stage{n}",
            "** (Mix) Не удалось найти задачу deploy",
            "mix release --env stage{n}",
            "`mix deploy` fails: ** (Mix) Не удалось найти задачу deploy",
        ),
    ],
)
@pytest.mark.parametrize("is_piped", [False, True])
def test_a_call_that_keeps_failing_is_one_finding(failed, error, worked, title, is_piped):
    def write(past, day):
        if is_piped:
            past.run(failed.format(n=day) + " 2>&1 | tail -5", error.format(n=day))
        else:
            past.fail(failed.format(n=day), error.format(n=day))
        past.run(worked.format(n=day)).run("grep -n total src/cart.py")

    [finding] = mine(pasts(write))
    assert (finding.title, finding.conversations) == (title, 4)
    assert finding.calls == [f"shop-{day}-1" for day in range(4)]


def test_one_conversation_makes_no_finding_however_long_the_struggle():
    past = Past(0)
    for _ in range(9):
        past.fail("tox", "bash: tox: command not found")
    assert mine([past]) == []


def test_a_forked_conversation_does_not_count_its_past_again():
    forks = [Past(0).fail("tox", "bash: tox: command not found") for _ in range(4)]
    for number, fork in enumerate(forks):
        fork.digest.conversation = f"fork {number}"
    assert mine(forks) == []


def test_two_missing_programs_are_two_findings():
    def write(past, day):
        past.fail("tox", "sh: 1: tox: not found").fail("nox", "sh: 1: nox: not found")

    assert sorted(each.title for each in mine(pasts(write))) == [
        "`nox` fails: nox: not found",
        "`tox` fails: tox: not found",
    ]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -q", "FAILED tests/test_cart.py::test_total - AssertionError: totals differ\n1 failed"),
        ("npx tsc", "src/cart.ts(3,1): error TS2304: Cannot find name 'total'."),
        ("cargo build", "error[E0308]: mismatched types\nerror: could not compile `shop`"),
        ("zig build", "the value is never used"),
        ("git merge main", "CONFLICT (content): Merge conflict in cart.py\nAutomatic merge failed"),
    ],
)
def test_what_an_edit_puts_right_is_ordinary_work(command, output):
    assert mine(pasts(lambda past, day: past.fail(command, output).edit().run(command))) == []


def test_a_failing_test_that_is_left_failing_is_ordinary_work():
    output = "AssertionError: expected totals to be equal\n1 failing"
    assert mine(pasts(lambda past, day: past.run("npm test").fail("npm test", output))) == []


def test_watching_and_searching_are_no_mistakes():
    def write(past, day):
        past.fail("ci jobs --watch", "Refreshing every few seconds\na\nb\nc\nd").run("ci jobs")
        past.fail("grep -rn discount src", "").fail("deploy --help", "usage: deploy [-h]")
        past.edit(output="File has not been read yet.", outcome="failed", is_slip=True)
        past.call("shell", "make", "Sibling tool call errored", outcome="cancelled")

    assert mine(pasts(write)) == []


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("src/cart.py:{n}:1: F401 `os` imported but unused", "F401"),
        ("  {n}:5  error  Unexpected any. Specify a type  style/no-any", "style/no-any"),
        ("web:lint: src/cart.py:{n}:3: error: Force casts are unsafe (force_cast)", "force_cast"),
        ("src/cart.py:{n}:3: C: Style/Documentation: Missing top-level comment", "Style/Documentation"),
    ],
)
def test_one_lint_rule_that_is_broken_again_and_again_is_a_mistake(line, rule):
    def write(past, day):
        past.fail("make lint", line.format(n=day + 1) + "\nFound 1 error.").edit().run("make lint")

    [finding] = mine(pasts(write))
    assert finding.title.startswith(f"The agent's edits keep breaking the lint rule `{rule}`")
    assert (finding.remedy, finding.trigger) == ("rule", None)


def test_a_compilers_error_that_a_linter_passes_on_is_no_broken_rule():
    def write(past, day):
        past.fail("make lint", "src/cart.py:3:1: undefined: total (types)").edit().run("make lint")
        past.fail("make", "src/cart.py:9:1: undefined: price").edit().run("make")

    assert mine(pasts(write)) == []


def test_a_check_run_before_the_formatter_is_a_mistake():
    def write(past, day):
        past.run("black --check .").edit().fail("black --check .", f"would reformat src/file{day}.py")
        past.run("black .")

    [finding] = mine(pasts(write))
    assert (finding.fix, finding.trigger) == ("black .", None)


def test_failures_that_one_command_cures_are_one_mistake_whatever_they_say():
    def write(past, day):
        error = f"src/a.ts({day},1): error TS2305: Module 'db' has no exported member 'Row{day}'."
        past.run("npx tsc").fail("npx tsc", error).run("npx orm generate").run("npx tsc")

    [finding] = mine(pasts(write))
    assert finding.workaround == "The same command worked after `npx orm generate`."
    assert finding.question == "Have you run `npx orm generate` first?"


def test_words_that_are_an_error_elsewhere_show_a_failure_behind_a_pipe():
    def write(past, day):
        said = f"build {day} has yet to finish, come back later"
        return past.fail(f"ci fetch {day}", said) if day < 2 else past.run(f"ci fetch {day} | head", said)

    [finding] = mine(pasts(write))
    assert finding.conversations == 4


def test_a_missing_folder_is_one_finding_across_tools_and_checkouts():
    def write(past, day):
        past.read("src/cart.py")
        if day % 2:
            return past.miss(f"src/old/part{day}.py")
        return past.fail(f"ls {past.root}/src/old", f"ls: {past.root}/src/old: No such file or directory")

    [finding] = mine(pasts(write))
    assert finding.title == "The agent keeps looking for `src/old`, which is not there"
    assert "/home/ann" not in str(finding.to_json())


def test_windows_paths_are_the_same_in_any_spelling():
    def write(past, day):
        path = ["D:\\work\\shop\\conf\\app.yml", "D:/work/shop/conf/app.yml", "/d/work/shop/conf/app.yml"][
            day
        ]
        past.read("conf/db.yml").call("read", output="File does not exist.", path=path, outcome="failed")

    [finding] = mine(pasts(write, range(3), root="D:\\work\\shop"))
    assert "`conf/app.yml`" in finding.title


def test_looking_for_a_file_before_writing_it_is_no_mistake():
    assert mine(pasts(lambda past, day: past.miss("NOTES.txt").edit("NOTES.txt"))) == []


def test_relative_paths_from_the_wrong_folder_are_one_finding():
    def write(past, day):
        past.read(f"web/page{day}.js")
        past.folder = f"{past.root}/web"
        past.fail(f"cat web/page{day}.js", f"cat: web/page{day}.js: No such file or directory")

    [finding] = mine(pasts(write))
    assert finding.title == "Relative paths fail because the shell is in another folder"


def test_the_same_mistake_in_two_projects_is_one_finding():
    def write(past, day):
        past.fail("tox", "bash: tox: command not found")

    [finding] = mine(pasts(write, range(1)) + pasts(write, range(2), project="till"))
    assert (finding.projects, finding.conversations) == (["till", "shop"], 3)


def test_the_cause_is_found_above_a_line_that_only_sums_up():
    output = (
        "> shop@1.0.0 check\n> tidy .\nChecking...\n[warn] a.js\n[warn] Code style issues in {n} files.\n"
    )
    output += "Command failed with exit code 1."

    def write(past, day):
        past.run("pnpm check | tail", output.format(n=day)).edit().run("pnpm check")

    [finding] = mine(pasts(write))
    assert "Code style issues" in finding.got


def test_what_a_commit_hook_asks_for_is_a_mistake_though_an_edit_gives_it():
    def write(past, day):
        past.fail("git commit -am wip", "The changelog has no entry.").edit("NEWS").run("git commit -am wip")

    assert [each.title for each in mine(pasts(write))] == ["`git commit` fails: The changelog has no entry"]


def test_commits_that_a_hooks_checks_keep_stopping_are_one_finding():
    def write(past, day):
        error = (
            f"src/a.ts({day},1): error TS230{day}: {['Cannot find', 'Unused', 'Wrong type', 'Too few'][day]}"
        )
        past.fail("git add -A && git commit -m wip", error).edit().run("git commit -am wip")

    [finding] = mine(pasts(write))
    assert finding.title == "The repository's hook keeps stopping `git commit`"
    assert finding.symptom["on"] == "tool_failed"


def test_an_error_that_is_at_times_the_second_line_is_still_one_finding():
    def write(past, day):
        before = f"error: {['socket', 'pipe', 'port'][day]} closed early\n" if day < 3 else ""
        past.run("deploy").fail("deploy", f"{before}error: cannot reach the registry")

    assert [each.conversations for each in mine(pasts(write, range(6)))] == [6]


def test_two_conversations_are_enough_for_a_plain_mistake_unless_on_one_day():
    def write(past, day):
        past.fail("tox", "bash: tox: command not found")

    assert len(mine(pasts(write, [0, 1]))) == 1
    assert mine(pasts(write, [0, 0.1])) == []


def test_a_line_that_good_runs_print_too_is_no_cause():
    banner = "Starting the big engine now\na\nb\nc\nd"
    assert mine(pasts(lambda past, day: past.run("sim", banner).fail("sim", banner))) == []


def test_complaints_that_the_agent_leaves_alone_were_not_its_doing():
    def write(past, day):
        past.fail("make lint", "old/till.py:3:1: E501 line too long").edit("src/cart.py")

    assert mine(pasts(write)) == []


def test_a_linter_that_is_right_from_another_folder_was_run_wrongly():
    def write(past, day):
        past.fail("cd web && stylelint a.css", "a.css:3:1: line too long (width)").run("stylelint web/a.css")

    [finding] = mine(pasts(write))
    assert finding.title.startswith("`stylelint` reports false errors")


def test_a_piped_complaint_is_a_failure_if_the_agent_acts_on_it_time_after_time():
    said = "Unable to locate a runtime."

    def acts(past, day):
        past.run("gradle check | tail", said).run("JAVA_HOME=/opt/jdk gradle check | tail", "done")

    def ignores(past, day):
        past.run("gradle check | tail", said).run("gradle jar | tail", said)

    assert [each.conversations for each in mine(pasts(acts))] == [4]
    assert mine(pasts(ignores)) == []


def test_errors_that_differ_in_one_plain_word_are_one_finding():
    def write(past, day):
        branch = ["red", "green", "blue", "pink"][day]
        past.run("hg push").fail("hg push", f"abort: the current branch {branch} has no remote head")

    assert [each.conversations for each in mine(pasts(write))] == [4]


def test_one_fixed_sentence_from_several_programs_is_one_finding():
    def write(past, day):
        past.fail(["hg pull", "deploy"][day % 2], "error: the remote host closed the connection early")

    assert [each.conversations for each in mine(pasts(write, range(6)))] == [6]


def test_an_error_in_json_reads_as_its_message():
    said = '{"data":null,"errors":[{"type":"X","message":"The cart has no owner"}]}'
    assert mine(pasts(lambda past, day: past.fail("api get", said)))[0].title.endswith(
        ": The cart has no owner"
    )


def test_the_clients_own_check_of_a_read_ranks_last():
    def write(past, day):
        past.call(
            "read", output="The file is too large.", path="logs/all.txt", outcome="failed", is_slip=True
        )
        return day > 4 and past.fail("tox", "bash: tox: command not found")

    assert [each.conversations for each in mine(pasts(write, range(8)))] == [3, 8]


def test_a_title_has_the_words_that_recur_and_not_one_instance():
    def write(past, day):
        said = f"src/cart.py:3:1: the result of `step{day}` is not checked (unchecked)"
        past.fail("make lint", said).edit().run("make lint")

    assert mine(pasts(write))[0].title.endswith("`unchecked`: the result of … is not checked")


def test_a_line_that_closes_failures_of_different_kinds_is_no_cause():
    def write(past, day):
        cause = ["the key has expired", "too large a file", "branch is locked", "server went away"][day]
        past.run("hg push").fail("hg push", f"{cause}\nerror: failed to push some changes")

    assert mine(pasts(write)) == []


def test_a_look_that_was_ready_to_fail_ranks_below_a_mistake_that_stopped_work():
    def write(past, day):
        past.run(f"ls plan{day}/*.md 2>/dev/null || echo none", f"zsh:1: no matches found: plan{day}/*.md")
        return day < 3 and past.fail("tox", "bash: tox: command not found")

    stopped, look = mine(pasts(write, range(6)))
    assert (stopped.conversations, look.conversations) == (3, 6)
    assert look.title.startswith("The shell does not run `ls`")
