from support.mistakes import mine, pasts


def test_a_hooks_refusals_are_grouped_by_its_words():
    def write(past, day):
        reason = f"Plans need a date in their header. Mend plans/{day}.md and write it again."
        past.edit(f"plans/{day}.md", refused=("hook", reason)).edit(f"plans/{day}.md")

    [finding] = mine(pasts(write))
    assert finding.title == "A hook keeps refusing `Edit` on `plans`: Plans need a date in their header"
    assert (finding.kind, finding.symptom["on"]) == ("refusal", "refused")
    assert "header" not in finding.question


def test_a_persons_refusals_come_with_the_reasons_and_cost_more():
    reasons = ["слишком долго", "too slow", "", "only before a release"]

    def write(past, day):
        past.run("make unit").run("make e2e", refused=("person", reasons[day]))
        past.fail("tox", "bash: tox: command not found")

    refusal, failure = mine(pasts(write))
    assert refusal.title.startswith("You keep refusing `make e2e`")
    assert sorted(refusal.reasons) == sorted(filter(None, reasons))
    assert (refusal.cost.interventions, failure.cost.interventions) == (4, 0)
    assert (refusal.trigger["fires"], refusal.trigger["quiet"]) == (["make e2e"], ["make unit"])


def test_a_call_that_is_nearly_always_allowed_is_no_finding():
    reasons = ["wrong branch", "squash them", "", "message too long"]

    def write(past, day):
        for _ in range(10):
            past.run("git commit")
        past.run("git commit", refused=("person", reasons[day]))

    assert mine(pasts(write)) == []


def test_a_way_around_a_permission_is_not_offered_as_the_fix():
    def write(past, day):
        past.run("rm -rf build", refused=("permission", "")).run("rm -r build").run("rm a.txt")

    [finding] = mine(pasts(write))
    assert finding.title == "A permission rule keeps refusing `rm -rf`"
    assert (finding.fix, finding.workaround) == (None, "")


def test_our_own_pauses_are_no_finding():
    asked = "[lessonloop C-001] Have you run the dry run first?"
    assert mine(pasts(lambda past, day: past.run("make deploy", refused=("hook", asked)))) == []


def test_one_call_that_a_person_refuses_in_changing_words_is_one_finding():
    reasons = ["never publish from here", "leave that to the release job", ""]

    def write(past, day):
        past.run("npm pack").run("npm publish", refused=("person", reasons[day % 3]))

    [finding] = mine(pasts(write, range(9)))
    assert (finding.conversations, "pattern" in finding.symptom) == (9, False)
    assert finding.trigger["hint"] == "The user said “never publish from here”."


def test_a_refusal_is_held_against_no_more_calls_than_were_refused():
    [finding] = mine(
        pasts(lambda past, day: past.run("ls").run("git push origin main", refused=("person", "")))
    )
    assert finding.title == "You keep refusing `git push origin main`"
