"""Findings made of the corrections that the person keeps typing."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from lessonloop.catalog.language import language_of
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.validation import QUESTION_LIMIT
from lessonloop.core.capture.scan.corrections.remarks import Remark
from lessonloop.core.capture.scan.corrections.words import FEWEST_CONVERSATIONS, group_by_words
from lessonloop.core.store.findings import Cost, Example, Finding, Occurrence

_EXAMPLES = 5
_QUOTE_WIDTH = 90
_SCORE_OF_A_CONVERSATION = 4.0
_SCORE_WHEN_GONE = 0.3
_EXPECTED_SINCE = 3
"""A correction is gone once later conversations should have shown it so many times."""

_WORDING = {
    "en": {
        "expected": "The agent was expected to get this right without being told.",
        "got": "You had to correct it, in words such as {quotes}.",
        "cause": "{cause}. You had to correct it, in words such as {quotes}.",
        "duplication": "duplication",
        "unused": "unused code",
        "hardcoding": "hard-coded values",
        "overengineering": "over-engineering",
    },
    "ru": {
        "expected": "Агент должен был сделать это правильно без напоминания.",
        "got": "Пришлось его поправлять, например: {quotes}.",
        "cause": "{cause}. Пришлось его поправлять, например: {quotes}.",
        "duplication": "дублирование",
        "unused": "неиспользуемый код",
        "hardcoding": "жёстко заданные значения",
        "overengineering": "лишнюю сложность",
    },
}
_TELL = ("Tell the agent beforehand: “{rule}”", "Have you allowed for this earlier correction: “{rule}”?")
_TELL_IN_RUSSIAN = ("Скажите агенту заранее: «{rule}»", "Учтена ли прежняя поправка: «{rule}»?")
_SENTENCES = {
    ("en", "fault"): (
        "You keep pointing out {rule} in the agent's work",
        "Have the agent check its changes for {rule} before it stops.",
        "Have you checked your changes for {rule}?",
    ),
    ("ru", "fault"): (
        "Вы снова и снова указываете агенту на {rule}",
        "Пусть агент сам проверяет свои правки на {rule}.",
        "Проверены ли правки на {rule}?",
    ),
    ("en", "failure"): (
        "You keep reporting a failure of “{rule}” that the agent missed",
        "Have the agent check “{rule}” itself before it stops.",
        "Have you checked “{rule}” since your last change?",
    ),
    ("ru", "failure"): (
        "Вы снова и снова сообщаете о сбое, который агент пропустил: «{rule}»",
        "Пусть агент сам проверяет «{rule}», прежде чем закончить.",
        "Была ли после последней правки проверка «{rule}»?",
    ),
    ("en", "phrase"): ("You keep saying “{rule}”", *_TELL),
    ("ru", "phrase"): ("Вы повторяете: «{rule}»", *_TELL_IN_RUSSIAN),
    ("en", "words"): ("You keep correcting the agent about “{0}” and “{1}”", *_TELL),
    ("ru", "words"): ("Вы снова и снова поправляете агента: «{0}» и «{1}»", *_TELL_IN_RUSSIAN),
    ("en", "cause"): ("✦ {0}", *_TELL),
    ("ru", "cause"): ("✦ {0}", *_TELL_IN_RUSSIAN),
}
"""The title, the workaround and the question."""


class Cause(NamedTuple):
    """What an advisor found behind some remarks."""

    cause: str
    rule: str
    quotes: dict[str, str]
    """By the remark's id. Each was found in that remark."""


def find_corrections(
    remarks: Sequence[Remark], causes: Sequence[Cause], earlier: Sequence[Finding]
) -> list[Finding]:
    """`remarks` are oldest first. A finding keeps the id of the earlier one that is most like it."""
    findings = []
    for group in group_by_words(remarks):
        finding = _finding(group.remarks, remarks, group.form, group.theme)
        if fires := [each.text for each in group.remarks if re.search(group.pattern, each.text)]:
            finding.symptom = {"on": "prompt", "pattern": group.pattern, "fires": fires[:1]}
        findings.append(finding)
    taken = {each.call for finding in findings for each in finding.occurrences}
    by_id = {remark.id: remark for remark in remarks if remark.id not in taken}
    for cause in causes:
        quoted = [by_id[name]._replace(text=quote) for name, quote in cause.quotes.items() if name in by_id]
        if len({remark.conversation for remark in quoted}) >= FEWEST_CONVERSATIONS:
            findings.append(_finding(quoted, remarks, "cause", (cause.cause, cause.rule)))
    _keep_ids(findings, earlier)
    return findings


def _finding(
    group: Sequence[Remark], everything: Sequence[Remark], form: str, theme: Sequence[str]
) -> Finding:
    """`form` and `theme` are as in `Group`. The form `cause` has an advisor's cause and rule as its theme."""
    texts = list(dict.fromkeys(remark.text for remark in group))
    language = language_of(texts[0])
    words, marks = _WORDING[language], "«»" if language == "ru" else "“”"
    quotes = ", ".join(marks[0] + shorten(text, _QUOTE_WIDTH) + marks[1] for text in texts[:3])
    if form == "fault":
        rule = words[theme[0]]
    elif form in ("failure", "phrase"):
        rule = " ".join(theme)
    else:
        statement = next((text for text in texts if "?" not in text), texts[0])
        rule = theme[1] if form == "cause" and theme[1] else statement
    title, workaround, question = _SENTENCES[language, form]
    in_order = sorted(group, key=lambda remark: remark.at)
    conversations = len({remark.conversation for remark in group})
    is_gone = _is_gone(in_order, everything)
    return Finding(
        id=sha256(ascii(in_order[0].id).encode()).hexdigest()[:8],
        kind="correction",
        title=title.format(*theme, rule=rule),
        expected=words["expected"],
        got=words["cause" if form == "cause" else "got"].format(quotes=quotes, cause=theme[0].rstrip(".")),
        workaround=workaround.format(rule=rule),
        question=question.format(rule=shorten(rule, QUESTION_LIMIT - len(question))),
        projects=[name for name, _ in Counter(remark.project for remark in group).most_common()],
        occurrences=[
            Occurrence(each.id, each.conversation, each.at, each.project, each.transcript)
            for each in in_order
        ],
        examples=[Example(remark.text, "", remark.id) for remark in group[:_EXAMPLES]],
        score=round(conversations * _SCORE_OF_A_CONVERSATION * (_SCORE_WHEN_GONE if is_gone else 1), 2),
        cost=Cost(interventions=len(group)),
        no_longer_seen=is_gone,
    )


def _is_gone(group: Sequence[Remark], everything: Sequence[Remark]) -> bool:
    projects, last = {remark.project for remark in group}, group[-1].at
    around = [remark for remark in everything if remark.project in projects]
    before = {remark.conversation for remark in around if remark.at <= last}
    since = {remark.conversation for remark in around} - before
    days_since = {remark.at[:10] for remark in around if remark.at[:10] > last[:10]}
    rate = len({remark.conversation for remark in group}) / len(before)
    return min(rate * len(since), len(days_since)) >= _EXPECTED_SINCE


def _keep_ids(findings: Sequence[Finding], earlier: Sequence[Finding]) -> None:
    owners = {each.call: finding.id for finding in earlier for each in finding.occurrences}
    used: set[str] = set()
    for finding in findings:
        shared = Counter(owners[each.call] for each in finding.occurrences if each.call in owners)
        finding.id = next((name for name, _ in shared.most_common() if name not in used), finding.id)
        while finding.id in used:
            finding.id = sha256(finding.id.encode()).hexdigest()[:8]
        used.add(finding.id)
