"""Cost, order and ids."""

from dataclasses import replace

from lessonloop.core.store.findings import Cost
from support.mistakes import mine, pasts


def lacks(name):
    return lambda past, day: past.fail(name, f"bash: {name}: command not found")


def test_cost_counts_the_calls_and_time_up_to_what_worked():
    def write(past, day):
        past.fail("tox -e py", "bash: tox: command not found").run("ls").fail(
            "tox -e py", "bash: tox: command not found"
        )
        if day == 0:
            past.say("It is in the venv.")
        past.run("uv run tox -e py")

    assert mine(pasts(write))[0].cost == Cost(calls=12, seconds=120, interventions=1)


def test_the_mistake_of_more_conversations_comes_first():
    findings = mine(pasts(lacks("nox"), range(3)) + pasts(lacks("tox"), range(3, 8)))
    assert [each.conversations for each in findings] == [5, 3]


def test_a_mistake_that_later_conversations_no_longer_show_says_so_and_ranks_lower():
    old, calm = pasts(lacks("nox"), range(5)), pasts(lambda past, day: past.run("ls"), range(5, 20))
    findings = mine(old + calm + pasts(lacks("tox"), range(20, 24)))
    assert [(each.conversations, each.no_longer_seen) for each in findings] == [(4, False), (5, True)]
    assert not mine(old + calm[:2])[0].no_longer_seen


def test_a_finding_keeps_its_id_as_it_grows():
    def write(past, day):
        flag = "--quick" if day < 2 else f"--fast{'er' * day}"
        past.fail(f"swift test {flag}", f"error: unknown option '{flag}'")

    few, more = pasts(write, range(2)), pasts(write, range(2, 5))
    [first] = mine(few)
    assert mine(few[::-1]) == [first]
    [alone], [grown] = mine(few + more), mine(few + more, earlier=[first])
    assert (alone.id != first.id, grown.id, grown.conversations) == (True, first.id, 5)


def test_an_earlier_id_is_not_given_to_another_mistake():
    [earlier] = mine(pasts(lacks("nox"), range(10, 14)))
    assert mine(pasts(lacks("tox")), earlier=[replace(earlier, id="00000000")])[0].id != "00000000"
