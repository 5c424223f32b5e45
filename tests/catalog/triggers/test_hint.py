from lessonloop.catalog.triggers.schema import trigger_problems
from support.triggers import Agent, before


def test_a_hint_stands_under_its_own_question():
    agent = Agent(before("deploy", hint="Run `make stage`\nfirst."), before("prod", hint="Ask Ops."))
    assert agent.run("deploy prod").text.split("\n") == [
        "[lessonloop C-001] Question 1?",
        "Hint: Run `make stage` first.",
        "This call was paused, not run. Answer the question; repeating the same call will pass.",
        "[lessonloop C-002] Question 2?",
        "Hint: Ask Ops.",
    ]
    assert agent.run("deploy prod").text == ""


def test_a_blank_hint_adds_no_line_and_a_long_one_is_cut():
    assert Agent(before("x", "ask", hint=" ")).run("x").text == "[lessonloop C-001] Question 1?"
    hint = Agent(before("x", "ask", hint="word " * 500)).run("x").text.split("\n")[1]
    assert len(hint) == len("Hint: ") + 400
    assert "characters cut" in hint


def test_a_hint_is_a_string():
    assert trigger_problems(before("x", hint=["a"])) == ["`hint` must be a string."]
