"""Which of the matching triggers get to ask their question, and in what words."""

from lessonloop.catalog.triggers.memory import Memory, keep, now, recall
from lessonloop.catalog.triggers.subject import Subject
from lessonloop.catalog.triggers.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Body

ASK_AGAIN_AFTER = 20

OPENING, PAUSED = "[lessonloop ", {"en": "paused, not run", "ru": "приостановлен и не выполнен"}
"""A scan tells our questions and pauses in old transcripts by these words, so they must not change."""

_WORDS = {
    "en": {
        "pause": f"This call was {PAUSED['en']}. Answer the question; repeating the same call will pass.",
        "block": "This call was blocked, and repeating it will not pass. Take another way, or ask the user.",
        "stop": "Check this, then give the whole answer again, corrected if need be.",
        "check": "Its check says",
        "hint": "Hint",
    },
    "ru": {
        "pause": f"Этот вызов {PAUSED['ru']}. Ответь на вопрос; повтор того же вызова пройдёт.",
        "block": "Этот вызов заблокирован, и повтор не пройдёт. Найди другой путь или спроси пользователя.",
        "stop": "Проверь это и дай весь ответ заново, с исправлениями, если они нужны.",
        "check": "Проверка сообщает",
        "hint": "Подсказка",
    },
}


def ask(
    matching: "list[Body]", subject: Subject, memory: Memory, verdict: Verdict, max_questions: int
) -> None:
    """`matching` is in the order block, pause, ask, then class id."""
    identity, at_stop = subject.identity(), subject.event.on == "stop"
    lines: dict[str, str] = {}
    hints: dict[str, str] = {}
    for trigger in matching:
        class_id, mode = trigger["class_id"], trigger["mode"]
        words = _WORDS[trigger.get("language", "en")]
        asked = f"{class_id} stop" if at_stop else class_id
        # A simple command that went ahead after a pause passes in any other line too.
        commands = trigger.get("matched_commands", ())
        went_ahead = commands and all(_was_paused(memory, command, trigger) for command in commands)
        if mode == "pause" and (_was_paused(memory, identity, trigger) or went_ahead):
            outcome = "passed"
            for command in commands:
                keep(memory, "paused", command, now(memory))
        elif class_id in lines:
            outcome = "asked"
        elif mode == "ask" and _asked_lately(memory, asked, at_stop):
            outcome = "repeated"
        elif mode != "block" and len(lines) >= max(1, max_questions):
            outcome = "held_back"
        else:
            outcome = "asked"
            lines[class_id] = f"{OPENING}{class_id}] {trigger['question']}"
            # What happened to the call is said once, and a blocked call is promised no pass.
            if len(lines) == 1:
                verdict.effect = words.get("stop" if at_stop else mode, "")
            keep(memory, "asked", asked, now(memory)[0])
            verdict.deny |= mode != "ask"
            verdict.changed = True
        if outcome == "asked" and trigger.get("check_output"):
            lines[class_id] += f" {words['check']}: {trigger['check_output']}"
        if outcome == "asked" and "hint" in trigger:
            hints.setdefault(class_id, f"\n{words['hint']}: {trigger['hint']}")
        verdict.record(trigger, outcome)
    if verdict.deny and not verdict.blocked:
        keep(memory, "paused", identity, now(memory))
    verdict.questions = [line + hints.get(class_id, "") for class_id, line in lines.items()]


def _was_paused(memory: Memory, key: str, trigger: "Body") -> bool:
    """For a trigger that looks back to the last edit, a new edit makes it a new question."""
    paused_at = recall(memory, "paused", key)
    return paused_at is not None and paused_at[0] > trigger.get("last_edit", -1)


def _asked_lately(memory: Memory, key: str, at_stop: bool) -> bool:
    asked_at = recall(memory, "asked", key)
    return asked_at is not None and (at_stop or now(memory)[0] - asked_at <= ASK_AGAIN_AFTER)
