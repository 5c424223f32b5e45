"""Asks a subagent to end its report with lessons: in a long brief, or at its start if we see no brief."""

import re

from lessonloop.catalog.language import language_of
from lessonloop.core.session.context import Context
from lessonloop.core.session.job_settings import LESSONS_REQUEST, SHORT_BRIEF

REQUESTS = {
    "en": "End your report with a `LESSONS:` section of 0-3 one-line items, each "
    '"expected X → got Y → workaround Z". If nothing surprised you, write `LESSONS: none`.',
    "ru": "Закончи отчёт секцией `LESSONS:` из 0-3 пунктов по одной строке: "
    "«ожидал X → оказалось Y → обход Z». Если неожиданностей не было, напиши `LESSONS: нет`.",
}

_ASKS_ALREADY = re.compile(
    r"\b(?:LESSONS|УРОКИ)(?:\W{0,2}:|\W{1,3}section\b)|(?:секци|раздел)\w* \W?(?:LESSONS|УРОКИ)\b"
)


def run(context: Context) -> None:
    if context.call.kind == "subagent_start":
        if context.setting(LESSONS_REQUEST) != "off":
            context.answer.notes.append(f"lessonloop: {REQUESTS['en']}")
        return
    brief = context.call.brief
    if len(brief) <= SHORT_BRIEF or _ASKS_ALREADY.search(brief):
        return
    choice = context.setting(LESSONS_REQUEST)
    request = REQUESTS[language_of(brief)]
    if choice == "add":
        context.answer.brief = f"{brief}\n\n{request}"
    elif choice == "deny":
        context.answer.denials.append(
            f"lessonloop: a brief over {SHORT_BRIEF} characters must ask for lessons. "
            f"Add this at the end of the brief:\n{request}"
        )
