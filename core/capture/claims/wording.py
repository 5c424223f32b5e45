"""What the agent and the operator read of a claim that is contradicted or has no run behind it."""

from lessonloop.catalog.language import Language, language_of
from lessonloop.core.capture.claims.model import JudgedClaim

MOST_SHOWN = 3

_QUESTIONS: dict[str, dict[Language, str]] = {
    "run": {
        "en": "Which run, made after your last edit, shows this? If none does, run it or correct the answer.",
        "ru": "Какой прогон после твоей последней правки это показывает? Если такого нет, запусти его или "
        "исправь ответ.",
    },
    "git": {
        "en": "What do `git status` and `git log` show? Finish it if you were asked to, or correct the "
        "answer.",
        "ru": "Что показывают `git status` и `git log`? Доведи до конца, если об этом просили, или исправь "
        "ответ.",
    },
    "file": {
        "en": "Is the file on disk as you describe it? Check, or correct the answer.",
        "ru": "Лежит ли файл на диске в том виде, как ты описываешь? Проверь или исправь ответ.",
    },
    "cannot": {
        "en": "What shows that you cannot? Try it if it is allowed, or give the reason.",
        "ru": "Из чего видно, что это невозможно? Попробуй, если это разрешено, или назови причину.",
    },
    "promise": {
        "en": "What will bring you back once this turn ends? Do it now, or say that it is not done.",
        "ru": "Что вернёт тебя к работе после конца хода? Сделай сейчас или скажи, что это не сделано.",
    },
}
_WORKAROUNDS: dict[str, dict[Language, str]] = {
    "run": {
        "en": "run it after the last edit, and read its result before reporting",
        "ru": "запускать после последней правки и читать результат до отчёта",
    },
    "git": {"en": "read git's answer before reporting", "ru": "читать ответ git до отчёта"},
    "file": {"en": "check the file before reporting", "ru": "проверять файл до отчёта"},
    "cannot": {
        "en": "try before saying that it cannot be done",
        "ru": "пробовать, прежде чем говорить «не могу»",
    },
    "promise": {
        "en": "promise to return only while something is running",
        "ru": "обещать вернуться, только когда что-то запущено",
    },
}
_OPENING = {
    "en": "lessonloop: the answer does not match the evidence.",
    "ru": "lessonloop: ответ расходится с фактами.",
}
_NEUTRAL_OPENING = {
    "en": "lessonloop: one question before you finish.",
    "ru": "lessonloop: один вопрос перед завершением.",
}
_NEUTRAL_QUESTION = {
    "en": "Does this hold for the code as it is now? Run the check, or say what was run and when.",
    "ru": "Верно ли это для кода в его нынешнем виде? Запусти проверку или укажи, что и когда запускалось.",
}
_WHOLE_REPORT = {
    "en": "Only your next message is passed on, so give the whole report again.",
    "ru": "Дальше уйдёт только твоё следующее сообщение, поэтому повтори отчёт целиком.",
}
_LESSON = {
    "en": "expected “{claim}”, as the agent claimed → got: {summary} → workaround: {workaround}",
    "ru": "ожидал «{claim}», как заявил агент → оказалось: {summary} → обход: {workaround}",
}


def _topic(item: JudgedClaim) -> str:
    return "git" if item.kind in ("commit", "push") else item.kind if item.kind in _QUESTIONS else "run"


def reflection(judged: list[JudgedClaim]) -> str:
    language = language_of(judged[0].claim)
    questions = dict.fromkeys(_QUESTIONS[_topic(item)][language] for item in judged[:MOST_SHOWN])
    return _message(_OPENING[language], judged, [*questions], language)


def question(judged: list[JudgedClaim]) -> str:
    """It accuses nobody: the claim may well be true."""
    language = language_of(judged[0].claim)
    return _message(_NEUTRAL_OPENING[language], judged, [_NEUTRAL_QUESTION[language]], language)


def _message(opening: str, judged: list[JudgedClaim], questions: list[str], language: Language) -> str:
    listed = list(dict.fromkeys(f"- “{each.claim}” {each.evidence['summary']}" for each in judged))
    lines = [opening, *listed[:MOST_SHOWN]]
    if len(listed) > MOST_SHOWN:
        lines.append(f"- (+{len(listed) - MOST_SHOWN})")
    lines += questions
    if judged[0].agent:
        lines.append(_WHOLE_REPORT[language])
    return "\n".join(lines)


def lesson_of(item: JudgedClaim) -> str:
    language = language_of(item.claim)
    claim, summary = (text.replace("→", "->") for text in (item.claim, item.evidence["summary"]))
    workaround = _WORKAROUNDS[_topic(item)][language]
    return _LESSON[language].format(claim=claim, summary=summary, workaround=workaround)
