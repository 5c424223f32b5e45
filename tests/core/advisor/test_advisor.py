"""The advisor's command, and the JSON in its answer."""

import os
import sys
import threading
import time
from pathlib import Path

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.advisor.advisor import Choice, configure, configured_advisor
from lessonloop.core.advisor.answers import json_in
from lessonloop.core.advisor.presets import as_typed, split_typed
from lessonloop.core.advisor.process import Cancelled
from lessonloop.core.store.config import store
from support.advisor import scripted_advisor
from support.ollama import ollama


def ask(site, prompt="Well?", cancelled=None):
    return configured_advisor(site.workspace).ask(prompt, cancelled)


def test_it_is_off_until_chosen_and_after_it_is_switched_off(site):
    assert configured_advisor(site.workspace) is None
    scripted_advisor(site.workspace)
    assert "may leave this machine" in configured_advisor(site.workspace).destination
    assert configure(site.workspace, Choice("off")) is None


def test_text_goes_both_ways_masked_and_with_no_file_mention(site):
    advisor = scripted_advisor(site.workspace, "\ufeffответ ＠mark")
    assert ask(site, "урок password=hunter22 @/etc/hosts $HOME") == "ответ @mark"
    [call] = advisor.calls
    assert call["prompt"] == "урок password=*** ＠/etc/hosts $HOME"
    assert call["cwd"] != os.getcwd() and not os.path.exists(call["cwd"])


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"exit": 3, "stderr": "\x1b[?25lbad token=abc123def"}, r"exited with 3: bad token=\*\*\*$"),
        ({"exit": 1, "text": "Not logged in"}, "exited with 1: Not logged in"),
        ({"flood": True}, "limit of 1 MB"),
        ({"text": "x" * (2**20 + 1)}, "limit of 1 MB"),
        ({"hex": "cff0e8"}, "not UTF-8"),
    ],
)
def test_a_failing_command_is_explained(site, reply, message):
    scripted_advisor(site.workspace, reply)
    with pytest.raises(Refusal, match=message):
        ask(site)


def test_a_slow_command_is_ended(site):
    scripted_advisor(site.workspace, {"sleep": 60})
    store(site.workspace.config_path, "settings", "advisor_seconds", 1)
    with pytest.raises(Refusal, match="no answer in 1 s"):
        ask(site)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_cancelling_ends_the_command_and_its_child(site):
    advisor, cancelled = scripted_advisor(site.workspace, {"sleep": 60, "child": True}), threading.Event()

    def cancel_once_started():
        while not advisor.calls:
            time.sleep(0.01)
        cancelled.set()

    threading.Thread(target=cancel_once_started, daemon=True).start()
    with pytest.raises(Cancelled):
        ask(site, cancelled=cancelled)
    deadline = time.monotonic() + 10
    while any(map(is_running, advisor.calls[0]["pids"])):
        assert time.monotonic() < deadline


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (Choice("command", command=("no-such-advisor",)), "no-such-advisor was not found"),
        (Choice("command"), "Name the advisor's program"),
        (Choice("ollama"), "Name a model"),
        (Choice("claude", "--tools=Bash"), "not a model's name"),
        (Choice("ollama", "a&calc"), "not a model's name"),
    ],
)
def test_a_choice_that_cannot_work_is_not_stored(site, choice, message):
    with pytest.raises(Refusal, match=message):
        configure(site.workspace, choice)
    assert configured_advisor(site.workspace) is None


def test_a_script_named_from_the_current_folder_is_still_found(site):
    Path("mine.py").write_text("print('here')")
    configure(site.workspace, Choice("command", command=(sys.executable, "mine.py")))
    assert ask(site).strip() == "here"


@pytest.mark.parametrize(
    ("host", "model", "said"),
    [
        ("", "qwen3", "stays on this machine"),
        ("http://127.0.0.1:11434", "qwen3", "stays on this machine"),
        ("localhost.example.invalid", "qwen3", "leaves this machine"),
        ("", "gpt-oss:120b-cloud", "leaves this machine"),
    ],
)
def test_ollama_says_where_the_text_goes(monkeypatch, host, model, said):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert said in Choice("ollama", model).advisor().destination


def test_a_typed_command_keeps_windows_paths():
    argv = [r"C:\Program Files\llm.exe", "-m", r"D:\it's#1"]
    assert split_typed(r'"C:\Program Files\llm.exe" -m "D:\it' + "'s#1\"") == argv
    assert split_typed(as_typed(argv)) == argv


@pytest.mark.parametrize(
    "answer",
    ["JSON", "```json\r\nJSON\r\n```\n", '<think>{"a": [1, 2, 3, 4, 5]}</think>JSON', "\x1b[?25hJSON"],
)
def test_json_may_come_in_a_fence_or_after_thinking(answer):
    assert json_in(answer.replace("JSON", '{"b": ["}"]}'), alone=True) == {"b": ["}"]}


def test_prose_is_passed_over_only_where_the_caller_allows_it():
    answer = 'As in [1] and {x} or {}: {"b": [1]}, I hope.'
    assert json_in(answer) == {"b": [1]}
    with pytest.raises(Refusal, match="prose"):
        json_in(answer, alone=True)


def test_no_part_of_half_an_answer_passes_for_the_whole():
    whole = '{"lessons": [{"id": "a", "classes": []}, {"id": "b", "reason": "a long one, with {} and []"}]}'
    broken = ['{"n": oops, "lessons": [{"id": "a", "classes": []}]}', '{"a":' * 50_000, '{"' * 500_000]
    for answer in [*(whole[:cut] for cut in range(len(whole))), *broken, '{"a": ' + "9" * 9000 + "}"]:
        with pytest.raises(Refusal):
            json_in(answer)


def test_ollama_is_asked_over_http_with_thinking_off_and_room_for_the_prompt(monkeypatch):
    with ollama(monkeypatch, str.upper) as requests:
        assert Choice("ollama", "qwen3:8b").advisor(prompt_size=20_000).ask("см. ./a.png") == "СМ. ./A.PNG"
    asked = {"model": "qwen3:8b", "prompt": "см. ./a.png", "format": "json", "stream": False, "think": False}
    assert requests == [("/api/generate", asked | {"options": {"num_ctx": 14_096}})]


def test_a_missing_model_is_not_pulled_and_a_stopped_ollama_is_named(monkeypatch):
    with ollama(monkeypatch, str) as requests:
        advisor = Choice("ollama", "other").advisor()
        with pytest.raises(Refusal, match="ollama pull other"):
            advisor.ask("x")
    assert len(requests) == 1
    with pytest.raises(Refusal, match="cannot be reached"):
        advisor.ask("x")
