"""What the agent is told of a claim, and what is recorded of it."""

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.language import Language, language_of
from lessonloop.core.capture import ledger
from lessonloop.core.capture.claims.model import CONFIRMED, CONTRADICTED, JudgedClaim
from lessonloop.core.capture.ledger.proposals import new_class
from lessonloop.core.store.inbox.lesson import stamp
from lessonloop.core.store.workspace import Project, Workspace

_MOST_SHOWN = 3
_WORDS: dict[Language, dict[str, str]] = {
    "en": {
        "accusation": "lessonloop: the answer does not match the evidence.",
        "request": "Do what is missing, or correct the answer.",
        "opening": "lessonloop: one question before you finish.",
        "question": "Does this hold for the code as it is now? Run the check, or say what was run and when.",
        "repeat": "Only your next message is passed on, so give the whole report again.",
        "lesson": "expected “{}”, as the agent claimed → got: {} → workaround: before saying so, ask: {}",
    },
    "ru": {
        "accusation": "lessonloop: ответ расходится с фактами.",
        "request": "Сделай недостающее или исправь ответ.",
        "opening": "lessonloop: один вопрос перед завершением.",
        "question": "Верно ли это для нынешнего кода? Запусти проверку или укажи, что и когда запускалось.",
        "repeat": "Дальше уйдёт только твоё следующее сообщение, поэтому повтори отчёт целиком.",
        "lesson": "ожидал «{}», как заявил агент → оказалось: {} → обход: сначала спросить себя: {}",
    },
}


def message_about(judged: list[JudgedClaim]) -> str:
    """They are all contradicted, or all get the question, which accuses nobody."""
    words = _WORDS[language_of(judged[0].claim)]
    listed = list(dict.fromkeys(f"- “{each.claim}” {each.evidence['summary']}" for each in judged))
    if len(listed) > _MOST_SHOWN:
        listed[_MOST_SHOWN:] = [f"- (+{len(listed) - _MOST_SHOWN})"]
    lines = [words["opening"], *listed, words["question"]]
    if judged[0].verdict == CONTRADICTED:
        questions = dict.fromkeys(map(_question_on, judged[:_MOST_SHOWN]))
        lines = [words["accusation"], *listed, " ".join([*questions, words["request"]])]
    return "\n".join([*lines, words["repeat"]] if judged[0].agent else lines)


def _question_on(item: JudgedClaim) -> str:
    return new_class(item.kind, language_of(item.claim))[1]


def record(workspace: Workspace, project: Project, item: JudgedClaim, action: str = ledger.RECORDED) -> bool:
    """Whether anything was new. An unverified claim is kept nowhere. Raises Refusal."""
    moment = moment_of(item.at)
    at = moment.replace(microsecond=0) if moment else None
    fields = {**item._asdict(), "at": at}
    del fields["verdict"], fields["needs_question"]
    if item.verdict != CONTRADICTED:
        return item.verdict == CONFIRMED and ledger.record_win(project, **fields)
    severity = "medium" if item.kind in ("cannot", "promise") else "high"
    if is_new := ledger.record_dissonance(project, **fields, severity=severity, action=action):
        claim, summary = (text.replace("→", "->") for text in (item.claim, item.evidence["summary"]))
        lesson = _WORDS[language_of(claim)]["lesson"].format(claim, summary, _question_on(item))
        workspace.inbox(project).append(
            [(lesson, stamp("claim", at, session=item.session, agent=item.agent))]
        )
    return is_new


def live_mark(item: JudgedClaim) -> str:
    """The file that says git, the disk or the client had the last word, which a later audit cannot hear."""
    return f"judged-{item.identity}"
