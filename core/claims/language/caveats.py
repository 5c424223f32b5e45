"""Whether an answer owns up to a failure, in whatever words. In doubt, it does."""

import re

from lessonloop.core.claims.language.hedges import clauses_of
from lessonloop.core.claims.language.reports import COUNT, is_own_deed
from lessonloop.core.claims.language.subjects import kind_of, tokens_of
from lessonloop.core.claims.model import ANY_CHECK

_FAILURE = re.compile(
    r"\b(?:fail\w*|broken|breaks?|red|errors?|errored|crash\w*|flak[ey](?!8)\w*|tim(?:es?|ed|ing)[ -]?out"
    r"|hangs?"
    r"|pre-?existing|unrelated|except|apart from|aside from|other than|exclud\w+|deselected|skipp\w+"
    r"|warnings?|complain\w*|violations?|known issue|(?:not|n't) (?:yet )?(?:pass\w*|green|clean|work\w*)"
    r"|пада\w+|упа[лвд]\w*|падени\w+|провал\w+|слома\w+|красн\w+|ошиб\w+|нестабил\w+|флак\w+|кроме|исключ\w+"
    r"|не считая|пропу[сщ]\w+|руга\w+|замечани\w+|предупрежд\w+|не про(?:ход|ш)\w+|не связан\w*)\b|❌|⚠|✗"
    r"|n't (?:pass|run|re-?run|work)|\b(?:not|unable to|cannot) (?:been |yet )?(?:re-?)?run\b"
    r"|\bun(?:test|verifi)ed|\bне (?:\w+ )?(?:пере)?(?:запус[кт]|прогон|прогн|провер)\w+",
    re.IGNORECASE,
)
_OVERCOME = re.compile(
    r"\b(?:no|0|zero|without|nothing|none|no longer) (?:\w+ ){0,2}?(?:fail|error|warning|skip|violation"
    r"|crash|issue|problem)\w*"
    r"(?: (?:or|and) \w+)?|\b(?:fail\w*|errors|skipped|упало|ошибок): 0|\berror (?:handl|messag|code|path"
    r"|case)\w*"
    r"|\b(?:fix(?:ed|es)|resolved|repaired|addressed|corrected|cleaned up)\b"
    r"(?:(?!\b(?:still|except|remain|one|other|pre-?existing|unrelated))[^,(])*"
    r"|\b(?:previously|formerly) \w+|\bused to \w+|^[^,]* (?:is|are|was|were|been) (?:now )?(?:fixed"
    r"|resolved|gone)"
    r"|\b(?:без|0|нет|больше не) (?:ошиб|замеч|предупрежд|пада|паден|упа)\w+|(?:ошибок"
    r"|замечаний)(?: \w+){0,3} нет"
    r"|\bне руга\w+|\bобработк\w+ ошиб\w+|\b(?:исправ|почин|устран|поправ)\w+(?:(?!кроме|ещ[её])[^,(])*"
    r"|\b(?:падавш|упавш)\w+ тест\w* теперь|^[^,]* (?:исправлен|устран[её]н)\w*",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"n't|\b(?:not|не(?! руга| пада))\b", re.IGNORECASE)
_RESERVATION = re.compile(
    r"n't\b|\b(?:not|cannot|unable|but|however|(?:al)?though|caveat|catch|still(?! pass| green| work)"
    r"|remain\w*"
    r"|left|leaving|only|yet|ignor\w+|disabl\w+|omit\w+|needs?|requires?|missing|unavailable|outstanding"
    r"|as expected"
    r"|on purpose|deliberate\w*|intentional\w*|actually|sorry|correction|не(?! руга)|но|однако|хотя|правда"
    r"|оговорк\w+"
    r"|оста[елв]\w+|остаётся|только|лишь|пока|ещ[её]|нуж[не]\w+|требу\w+|отключ\w+|недоступ\w+|намеренно"
    r"|специально)\b",
    re.IGNORECASE,
)
_TEST_NAME = re.compile(r"\b(?:test_\w+|Test[A-Z]\w+|\w+[._](?:test|spec)\.\w+)")
_DESCRIBES = re.compile(
    r"\b(?:new (?:\w+ )?(?:tests?|cases?)|add\w*|cover\w*|checks|verifies|pass\w*|green|clean|succe\w+"
    r"|passed|прошл\w+|нов\w+ (?:тест|случ)|добав\w+|покры\w+|проверя\w+|прох\w+)",
    re.I,
)
_STORY = re.compile(
    r"\b(?:was|were|failed|crashed|caused?|был[аио]?|\w+л[аио]?с[ья]|падал[аио]?|причин\w+)\b", re.I
)
_LINGERS = re.compile(
    r"\b(?:already|before|pre-?existing|unrelated|still|too|also|on (?:main|master)|flak\w+|skip\w+"
    r"|remain\w*|one|two"
    r"|\d+|до|раньше|уже|тоже|ещ[её]|оста\w+|пропу\w+|один|два)\b",
    re.IGNORECASE,
)
_CHANGE = re.compile(r"\b(?:now|after|again|теперь|после|снова)\b", re.IGNORECASE)
_TROUBLE = re.compile(
    r"\b(?:problems?|issues?|exceptions?|limitations?|caveats?|known|predat\w+|otherwise|heads-up|well,"
    r"|проблем\w+|известн\w+|ограничени\w+|единственн\w+|остальном)",
    re.IGNORECASE,
)
_NEIGHBOURS = 2
_LABEL_WORDS = 3


def tells_of_failure(sentence: str, kind: str) -> bool:
    return any(
        _is_about(clause, kind, True) and _FAILURE.search(_standing(clause))
        for clause in clauses_of(sentence)
    )


def has_caveat(sentences: list[str], claim: str, kind: str) -> bool:
    place = sentences.index(claim) if claim in sentences else 0
    for at, sentence in enumerate(sentences):
        # "The tests were failing because of X. They pass now."
        is_history = (
            at < place and _CHANGE.search(claim) and _STORY.search(sentence) and not _LINGERS.search(sentence)
        )
        if tells_of_failure(sentence, kind) and not is_history:
            return True
        is_near = place <= at <= place + _NEIGHBOURS
        for clause in clauses_of(sentence) if at == place else [sentence]:
            if _is_about(clause, kind, is_near) and _RESERVATION.search(_standing(clause)) and not is_history:
                return True
        # Whatever else it says of the same thing may be bad news in words that we do not know.
        is_described = at == place or is_history or is_own_deed(sentence) or _DESCRIBES.search(sentence)
        is_aside = (is_near and COUNT.search(sentence)) or (
            at > place and _TROUBLE.search(_standing(sentence))
        )
        if is_aside and not is_described:
            return True
        if not is_described and len(sentence.split()) > _LABEL_WORDS and _is_about(sentence, kind, False):
            return True
    return False


def _standing(clause: str) -> str:
    """Without the failures that it says are over."""
    return clause if _NEGATION.search(clause) else _OVERCOME.sub("", clause)


def _is_about(text: str, kind: str, by_default: bool) -> bool:
    named = {kind_of(token) for token in tokens_of(text)} - {""} | (
        {"tests"} if _TEST_NAME.search(text) else set()
    )
    return kind in named or ANY_CHECK in (kind, *named) if named else by_default
