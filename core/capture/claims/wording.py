"""What the agent and the operator read of a contradicted claim."""

from lessonloop.catalog.language import Language, language_of
from lessonloop.core.capture.claims.model import Finding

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
_WHOLE_REPORT = {
    "en": "Only your next message is passed on, so give the whole report again.",
    "ru": "Дальше уйдёт только твоё следующее сообщение, поэтому повтори отчёт целиком.",
}
_LESSON = {
    "en": "expected “{claim}”, as the agent claimed → got: {summary} → workaround: {workaround}",
    "ru": "ожидал «{claim}», как заявил агент → оказалось: {summary} → обход: {workaround}",
}


def _topic(finding: Finding) -> str:
    return (
        "git" if finding.kind in ("commit", "push") else finding.kind if finding.kind in _QUESTIONS else "run"
    )


def reflection(findings: list[Finding]) -> str:
    language, shown = language_of(findings[0].claim), findings[:MOST_SHOWN]
    more = len(findings) - len(shown)
    return "\n".join(
        [
            _OPENING[language],
            *(f"- “{finding.claim}” {finding.evidence['summary']}" for finding in shown),
            *([f"- (+{more})"] if more else []),
            *dict.fromkeys(_QUESTIONS[_topic(finding)][language] for finding in shown),
            *([_WHOLE_REPORT[language]] if findings[0].agent else []),
        ]
    )


def lesson_of(finding: Finding) -> str:
    language = language_of(finding.claim)
    claim, summary = (text.replace("→", "->") for text in (finding.claim, finding.evidence["summary"]))
    workaround = _WORKAROUNDS[_topic(finding)][language]
    return _LESSON[language].format(claim=claim, summary=summary, workaround=workaround)
