"""Whether an answer owns up to a failure, in whatever words.

A report tells of the bug before its claim, and of what is left after it. So what comes before must show that
the trouble lingers, and what comes after must only point back at the run.
"""

import re

from lessonloop.core.capture.claims.language.hedges import clauses_of
from lessonloop.core.capture.claims.language.plain_words import put_plainly
from lessonloop.core.capture.claims.language.reports import COUNT, PART_OF_A_RUN, has_own_deed, is_own_deed
from lessonloop.core.capture.claims.language.subjects import TEST_NAME, is_about


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{words})(?!\w)", re.IGNORECASE)


_FAILURE = _any_of(
    r"fail(?!over|safe)\w*|broken?|breaks?|red|errors?|errored|crash\w*|flak[ey](?!8)\w*|tim(?:es?|ed"
    r"|ing)[ -]?out|hangs?"
    r"|pre-?existing|unrelated|except|(?:apart|aside) from|other than|exclud\w+|deselected|complain\w*"
    r"|violations?|known issue|(?:not|\w+n't) (?:yet )?(?:pass\w*|green|clean|work\w*|compile|build)"
    r"|пада\w+|упа[лвд]\w*|падени\w+|провал\w+|(?:по|с)?лома\w+|(?:от|за)?вал(?:ится|ятся|ил\w+)|красн\w+"
    r"|ошиб\w+|нестабил\w+|флак\w+|кроме(?! того)|исключени\w+|не считая|руга\w+|замечани\w+"
    r"|не (?:про(?:ход|ш)|связан|собира)\w*|❌|⚠|✗"
    r"|(?:they|tests?) (?:found|caught|exposed|revealed)|нашли|поймали|выявили"
)
_NOT_RUN = _any_of(
    r"(?:not|\w+n't|unable to|cannot) (?:been |yet |actually )*(?:re-?)?(?:run|verif\w+|test\w*|check\w*)"
    r"|un(?:test|verifi)ed|skipp\w+|left out|исключил\w*|warnings?|не (?:\w+ )?(?:пере)?(?:запус[кт]|прогон"
    r"|прогн|провер)\w+|пропу[сщ]\w+|предупрежд\w+"
)
_OVERCOME = re.compile(
    r"\b(?:error|failure)[ -](?:handl|messag|code|path|case|mode|type|class|response)\w*|\b(?:обработк\w+"
    r"|сообщени\w+ об) ошиб\w+|\b(?:fix(?:ed|es)|resolved|repaired|addressed|corrected|cleaned up|(?:исправ"
    r"|почин|устран|поправ)\w+)\b(?:(?!\b(?:still|except|remain|one|other|pre-?existing|unrelated|кроме"
    r"|ещ[её]))[^,(])*|\b(?:previously|formerly|used to) \w+"
    r"|^[^,]* (?:(?:is|are|was|were|been) (?:now )?(?:fixed|resolved|gone)|(?:исправлен|устран[её]н)\w*)",
    re.IGNORECASE,
)
_NEGATION = _any_of(r"\w+n't|not|не|нет")
_RESERVATION = _any_of(
    r"\w+n't|not|cannot|unable|but|however|(?:al)?though|caveat|catch|still(?! pass| green| work)|remain\w*"
    r"|left|leaving|only|yet|ignor\w+|disabl\w+|omit\w+|needs?|requires?|missing|unavailable|outstanding"
    r"|as expected|on purpose|deliberate\w*|intentional\w*|actually|sorry|correction|не|нет|но|однако|хотя"
    r"|правда|оговорк\w+|оста[елвё]\w+|только|лишь|пока|ещ[её]|нуж[не]\w+|требу\w+|отключ\w+|недоступ\w+"
    r"|намеренно|специально"
)
_RETRACTION = re.compile(
    r"\W*(?:but|however|(?:al)?though|well|actually|sorry|correction|wait|no(?=[,.!])|not|except|that (?:is"
    r"|was|said)|that's|at least|or|only|(?:they|we|it)(?: \w+)?(?:n't| not)|(?:just )?kidding|но|однако|хотя"
    r"|правда|точнее|вернее|нет|ой|почти|это не|пока (?:нет|не)|по крайней мере"
    r"|только)\b(?! (?:\w+ ){1,2}(?:changes|needed))",
    re.IGNORECASE,
)
_SECOND_THOUGHT = _any_of(
    r"(?:they|it)(?: \w+)?(?:n't| not| no longer)|(?:scratch|strike|ignore) that|misread|mistaken?"
    r"|I was wrong|(?:они|он) (?:\w+ )?не|ошибся|поторопился"
)
_TROUBLE = _any_of(
    r"could(?:n't| not)|unable|не (?:получилось|удалось|смог\w*|вышло)|problems?|issues?|exceptions?|caveats?"
    r"|known|predat\w+|otherwise|heads-up|holdouts?|assertions?|unused|(?-i:[A-Z]{1,3}\d{3,4})|проблем\w+"
    r"|известн\w+|единственн\w+|остальном"
)
_DESCRIBES = _any_of(
    r"new (?:\w+ )?(?:tests?|cases?)|add\w*|cover\w*|checks|verifies|pass\w*|green|clean|succe\w+|✓|to run"
    r"|can (?:re-?)?run|^run|прош[её]?л\w*|нов\w+ (?:тест|случ)\w*|добав\w+|покры\w+|проверя\w+|прох\w+"
    r"|зел[её]н\w+|запустить"
)
_SETBACK = _any_of(
    r"fail(?!over|safe)\w*|red|broken?|left out|omitted|excluded|deselected|disabled|ignor\w+|skipp\w+"
    r"|xfail\w*|пада\w+"
    r"|упа[лв]\w*|красн\w+|исключил\w*|отключ\w+|пропу[сщ]\w+"
)
_BEHAVIOUR = _any_of(
    r"now|instead|rais\w+|return\w*|throw\w*|log(?:s|ged)|retr(?:y|ie[sd])|handle[sd]|if|when|при|теперь"
    r"|вместо|если|возвраща\w+|(?:вы)?брас\w+|броса\w+|логиру\w+"
)
_STORY = _any_of(
    r"was|were|had|failed|crashed|broke|caused?|был[аио]?|\w+л[аио]?с[ья]|у?пада?л[аио]?|упал[аио]?|причин\w+"
)
_WAS_FAILING = _any_of(r"(?:was|were) failing|падали?")
_LINGERS = _any_of(
    r"already|before (?:I|my|this|these)|pre-?existing|unrelated|still|too|on (?:main|master)|flak\w+|skip\w+"
    r"|remain\w*|left|до мо\w+|уже|тоже|(?:вс[её]|пока) ещ[её]|по-прежнему|оста\w+|пропу\w+|не связан\w*"
)
_OF_ANY_PROGRAM = _any_of(r"errors?|crash\w*|tim(?:es?|ed|ing)[ -]?out|hangs?|ошиб\w+|исключени\w+")
"""Words of failure that are said of the product more often than of its checks."""
_CHANGE = _any_of(r"now|after|again|back|fixed|re-?r[au]n|теперь|после|снова|исправил\w*|починил\w*")
_PASSING_REMARK = re.compile(
    r"\bone (?:\w+ )?(?:thing|note|follow-up|question|decision|detail|change|line|file|commit|place)"
    r"|\bодин (?:момент|нюанс|вопрос|файл)|\b\d+ (?:files?|lines?|файл\w*|строк\w*)"
    r"|^(?:the )?(?:problem|issue|проблема)(?::?$| was | была )",
    re.IGNORECASE,
)
_NEIGHBOURS = 2
_LABEL_WORDS = 3


def tells_of_failure(claim: str, kind: str) -> bool:
    """Of the claim's own sentence. "It failed at first, and now passes" does not."""
    clauses = clauses_of(put_plainly(claim))
    return any(
        is_about(clause, kind, True)
        and _FAILURE.search(_standing(clause))
        and not _describes_the_product(clause, kind)
        and not _is_history(clause, " ".join(clauses[at + 1 :]))
        for at, clause in enumerate(clauses)
    )


def has_caveat(sentences: list[str], claim: str, kind: str) -> bool:
    place = sentences.index(claim) if claim in sentences else 0
    before, after = (list(map(put_plainly, part)) for part in (sentences[:place], sentences[place + 1 :]))
    pieces = (piece for clause in clauses_of(put_plainly(claim)) for piece in _standing(clause).split(","))
    own = [piece for piece in pieces if is_about(piece, kind, True)]
    return (
        any(_RESERVATION.search(piece) or _NOT_RUN.search(piece) for piece in own)
        or any(
            _warns(each, " ".join([*before[at + 1 : at + 3], claim]), kind) for at, each in enumerate(before)
        )
        or any(_takes_back(sentence, kind, distance) for distance, sentence in enumerate(after, 1))
    )


def _warns(sentence: str, sequel: str, kind: str) -> bool:
    if _is_history(sentence, sequel):
        return False
    for clause in clauses_of(sentence):
        text = _standing(clause)
        is_bad = _FAILURE.search(text) or _NOT_RUN.search(text)
        if is_about(clause, kind, False):
            is_singled_out = (COUNT.search(text) or TEST_NAME.search(text)) and not _STORY.search(text)
            is_news = is_bad or (is_singled_out and not _is_work(sentence)) or _RESERVATION.search(text)
            if _LINGERS.search(text) or (is_news and not _is_work(clause)):
                return True
        elif is_bad and is_about(clause, kind, True) and _points_at_a_run(sentence):
            return True
    return False


def _takes_back(sentence: str, kind: str, distance: int) -> bool:
    if not is_about(sentence, kind, True):
        return False
    if distance == 1 and _SECOND_THOUGHT.search(sentence):
        return True
    text = " ; ".join(_standing(each) for each in clauses_of(sentence) if is_about(each, kind, True))
    is_bad = _FAILURE.search(text) or _NOT_RUN.search(text)
    if is_about(sentence, kind, False):
        # Whatever else it says of the same thing may be bad news in words that we do not know.
        is_harmless = _is_work(sentence) or len(sentence.split()) <= _LABEL_WORDS
        return bool(is_bad or _RESERVATION.search(text) or not is_harmless)
    if _WAS_FAILING.search(sentence) and not (_LINGERS.search(sentence) or _NEGATION.search(sentence)):
        return not has_own_deed(sentence.replace(" which ", " "))
    if is_bad:
        return not _describes_the_product(sentence, kind)
    if _is_work(sentence) or sentence.endswith("?") or sentence.lower().startswith(("let me know", "если")):
        return False
    text = _PASSING_REMARK.sub("", text)
    is_counted = distance <= _NEIGHBOURS and COUNT.search(text)
    return bool(is_counted or (distance == 1 and _RETRACTION.match(text)) or _TROUBLE.search(text))


def _is_history(told: str, sequel: str) -> bool:
    """ "The tests were failing because of X. They pass now." """
    return bool(_CHANGE.search(sequel) and _STORY.search(told) and not _LINGERS.search(told))


def _is_work(text: str) -> bool:
    """ "Added a test for the error path" tells what was done, not how a run ended."""
    is_described = is_own_deed(text) or _DESCRIBES.search(text)
    return bool(is_described) and not (_NEGATION.search(text) or _SETBACK.search(_standing(text)))


def _describes_the_product(text: str, kind: str) -> bool:
    """ "A failed request is now retried" is no report of a run."""
    if is_about(text, kind, False) or _points_at_a_run(text):
        return False
    is_mild = (
        kind == "tests" and not _FAILURE.search(_OF_ANY_PROGRAM.sub("", text)) and not _NOT_RUN.search(text)
    )
    return bool(is_mild or _BEHAVIOUR.search(text) or _is_work(text))


def _points_at_a_run(sentence: str) -> bool:
    """Trouble that lingers, or is counted: "two of them fail"."""
    reach = 2 if _BEHAVIOUR.search(sentence) else 5
    counted = (" ".join(sentence[each.end() :].split()[:reach]) for each in COUNT.finditer(sentence))
    return bool(_LINGERS.search(sentence) or PART_OF_A_RUN.search(sentence)) or any(
        map(_FAILURE.search, counted)
    )


def _standing(clause: str) -> str:
    """Without the failures that it says are over."""
    return clause if _NEGATION.search(clause) else _OVERCOME.sub("", clause)
