"""Which sentences of an answer state a fact, and whether the rest of it limits them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lessonloop.catalog.markdown import FENCE, HEADING, scan


def any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{words})(?!\w)", re.IGNORECASE)


LONGEST_ANSWER = 40_000
_LONGEST_SENTENCE = 1_000
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+(\[[ xX]\]\s+)?")
_NOT_FACTS = re.compile(
    r"\b(?:lessons?|plan|next|to-?do|remaining|left to|criteria|definition of done|goals?|requirements?"
    r"|checklist|expected|steps|how to|to (?:verify|check|test|confirm|do)|make sure|ensure|should|must|will"
    r"|would|if|once|when|before|baseline|examples?|template|suggest\w*|propos\w+|draft|message|description"
    r"|sa(?:ys|id)|report(?:s|ed)|claim\w*|reads|phrases?|уроки|план\w*|дал(?:ее|ьше)|осталось|критери\w+"
    r"|цел[ьи]|требовани\w+|чек-?лист|ожида\w+|шаги|убеди\w+|нужно|надо|долж\w+|если|когда|перед|до|пример\w*"
    r"|шаблон|черновик|сообщ\w+|пишет|фраз\w+)\b|'ll\b",
    re.IGNORECASE,
)
_LESSONS = re.compile(r"(?i)\W*(?:lessons?|уроки)(?: learned)?\W*(?::|$)")
_ALL_PASSED = re.compile(r"(?i)^\W*(?:validation|verification|checks) passed\W*$")
_QUOTED = re.compile(r"`[^`]+`|\"[^\"]+\"|«[^»]+»|“[^”]+”|„[^“]+“|(?<!\w)'[^']+'(?!\w)")
_COMMAND = re.compile(r"[\w./=-]+(?: \S+){1,14}")
_SPEECH = re.compile(r"(?i)\b(?:pass(?:e[sd])?|green|committed|pushed|can|I)\b|[а-я]")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+")
_CLAUSE_END = re.compile(
    r";|: | [—–-] |—|,? \b(?:but|но|зато)\b|, (?:and|so|then|и|а|теперь|now|все)\b| and (?:the|all)\b", re.I
)
_GOVERNS_THE_SENTENCE = any_of(
    r"^\W*(?:if|once|last \w+|it looks|after (?:the|all|you) \w+ pass|per|todo|plan|план|when(?:ever)?"
    r"|unless|until|assuming|suppose|given|please|(?:re)?run(?!:)|verify|confirm|если|когда|пока|допустим"
    r"|запусти(?:те)?|проверь(?:те)?)|sa(?:y|ys|id|ying)|claim(?:s|ed|ing)?|according to|told|you (?:wrote"
    r"|mentioned|reported)|(?:sub)?agent|reviewer|make sure|ensur\w+|goal|as soon as|criteri\w+|по словам"
    r"|согласно|(?:суб)?агент\w*|сказа\w+|говори\w+|утвержда\w+|пишет|убеди(?:сь|тесь|ться)|цель|как только"
    r"|написано|states|working on|kept|ожида\w+|expected|done when|(?:verifies|checks|evidence) that"
)
_GOVERNS_THE_CLAUSE = any_of(
    r"\w+n't|\w+'ll|\w+'d|not|never|no longer|none|nothing|neither|nor|cannot|unable|if|once|when(?:ever)?"
    r"|unless|until|while|whether|what|why|how|should|would|could|might|may|must|will|want|needs?|let'?s"
    r"|let me|try|trying|so that|hope\w*|expect\w*|assum\w+|think|thought|believe\w*|probably|likely|maybe"
    r"|seems?|requires?|means|makes?|to (?:get|make|keep|see|check|verify|confirm|have|be)|before|previously"
    r"|earlier|originally|yesterday|most|some|almost|не|ни|если|когда|пока|ли|бы|чтобы|почему|долж\w+|нужно"
    r"|надо|буд[ую]\w*|будет|надеюсь|думаю|кажется|вроде|похоже|наверн\w+|возможно|ожида\w+|раньше|ранее"
    r"|вчера|почти|большинство|часть"
)
_LIMITS_WHAT_PRECEDES = re.compile(
    r"\W*(?:no|нет)\W*$|\W*[❌✗]|[^;—–(]{0,40}?\b(?:if|when(?:ever)?|once|unless|until|only|except|regardless"
    r"|before (?:my|the|this|these|I)|earlier|previously|yesterday|I think|expected|by (?:you|the|another"
    r"|someone)|если|когда|только|кроме|бы|ли|раньше|ранее|вчера|до (?:моих|моей|прав\w+|измен\w+))\b",
    re.IGNORECASE,
)
_MENDED = re.compile(
    r"не ругается|(?:ошибок|замечаний) не\w*|"
    r"\b(?:no|0|zero|without|без|нет) (?:[\w-]+ ){0,2}(?:fail|error|issue|warning|problem|ошиб|замечан)\w*"
    r"|\b(?:error|failure)[ -](?:handl|messag|code|path|case|type|class|response)\w*|\bобработк\w+ ошиб\w+"
    r"|(?<!not )(?<!n't )(?<!не )\b(?:fixed|resolved|repaired|исправил|починил|устранил)\w* "
    r"(?:(?!\b(?:still|except|but|one|other|pre-?existing|кроме|но)\b)[^,(;])*",
    re.IGNORECASE,
)
_TROUBLE = any_of(
    r"fail(?!over|safe)\w*|broken?|breaks?|red|errors?|crash\w*|flak[ey](?!8)\w*|tim(?:es|ed) out|hangs?"
    r"|skip\w*|pre-?existing|unrelated|known|exclud\w+|deselect\w*|ignor\w+|disabl\w+|left|remain\w*"
    r"|warnings?|unable|un(?:test|verifi|committ|push|stag|track)ed|reject\w+|denied|blocked|refused|sorry"
    r"|actually|already (?!pass)\w+ when|heads-up|misread|unused|❌|⚠|✗|(?:\w+n't|not|cannot|never) "
    r"(?:\w+ ){0,2}(?:re-?)?(?:r[ua]n|verif|test|check|pass|green|commit|push|work)\w*|пада\w+|упа[лвд]\w*"
    r"|падени\w+|провал\w+|(?:по|с)?лома\w+|вал[ия]тся|красн\w+|ошиб\w+|нестабил\w+|флак\w+|пропу[сщ]\w+"
    r"|исключ\w+|отключ\w+|оста[елвё]\w+|отклон\w+|предупрежд\w+|известн\w+|точнее|вернее|не (?:\w+ )?"
    r"(?:пере)?(?:запус[кт]|прог|провер|про[хш]|удал|получ|связан|закомми|запуш)\w+"
)
_LINGERS = any_of(
    r"pre-?existing|unrelated|flak[ey](?!8)\w*|(?:still|one|two|\d+) fail\w*|нестабил\w+|не связан\w*"
)
_FAILS = any_of(
    r"fail(?:s|ed|ing|ures?)?|red|errors? out|(?:not|\w+n't) pass\w*|пада\w+|упа[лв]\w*|не про[хш]\w+|❌"
)
_BUT = any_of(r"but|except\w*|(?:apart|aside) from|other than|(?:al)?though|only|но|кроме|хотя|только")
_RESERVATION = any_of(
    r"\w+n't|not|no(?=[,.])|but|however|(?:al)?though|except\w*|(?:apart|aside) from|aside|other than"
    r"|otherwise|bar|only|yet|still(?! pass| green)|mostly|at least|the rest|others?|one|two|caveat|well"
    r"|that is|needs?|issues?|problems?|before|не|нет|но|однако|хотя|правда|кроме|только|лишь|пока"
    r"|остальн\w+|од(?:ин|на|ного)|дв[ае]|нуж[не]\w+|проблем\w+"
)


_OPENS_WITH_A_LIMIT = re.compile(
    r"(?i)\W*(?:on|in|at|for|under|with(?:out)?|my|after \w+ (?!fix|change)|revert|remove|на|при|без"
    r"|после того)\b"
)
_PLAIN_END = re.compile(
    r"(?i)(?:[^\w(]|\(\D{0,8}\d[^()]{0,25}\)|\d+(?:\.\d+)?\w{0,2}|\b(?:now|again|too|locally|successfully"
    r"|clean(?:ly)?|fine|all|pass\w*|green|ok|tests?|with(?:out)?|no|any|errors|failures|issues|warnings"
    r"|0 failed|after (?:the|this|my) \w+|in|теперь|снова|успешно|локально|чисто|без \w+|полностью"
    r"|про[хшй]\w+|выполнены|все|тест\w*|за|с)\b)*+(?:$|(?<=[✅✓] )|(?<=, )(?:\S+ ){1,3}(?:pass|clean|green"
    r"|про[хш])|(?:and|so|because|и|так что|можно|ready)\b(?!.*\b(?:check|case|test|тест)\w* (?!pass)))"
)
_WORK_DONE = re.compile(
    r"(?i)\W*(?:I |я )?(?:\w+ed|ran|wrote|\w+[аи]л)\b|.*(?:pass|clean|green|succe|✅|прош|прох|зел)|\W*"
    r"(?:\w+\W*){,2}$"
)
NOT_RUN = any_of(
    r"(?:\w+n't|not|cannot|unable to|without) (?:\w+ ){0,2}(?:re-?)?(?:r[ua]n|verif|test|execut)\w*|un"
    r"(?:test|verifi)ed|(?:last|earlier|previous) (?:\w+ )?run|не (?:\w+ )?(?:пере)?(?:запус[кт]|прог[он]"
    r"|провер)\w+"
)


def sentences_of(answer: str) -> tuple[list[str], list[str]]:
    """Those that state facts; and all, since a failure may be admitted in a plan or a quotation too."""
    stated: list[str] = []
    everything: list[str] = []
    for line, is_stated in _lines(answer[:LONGEST_ANSWER].replace("\r\n", "\n").replace("’", "'")):
        sentences = [each for each in _SENTENCE_END.split(_plain(line)) if 0 < len(each) <= _LONGEST_SENTENCE]
        everything += sentences
        if is_stated:
            stated += sentences
    return stated, everything


def _lines(answer: str) -> Iterator[tuple[str, bool]]:
    """Lessons are left out: they tell of other failures than the answer's."""
    heading = lead_in = ""
    is_listing = is_fenced = False
    for line in scan(answer):
        text, item, title = line.text, _ITEM.match(line.text), HEADING.match(line.text)
        is_fenced |= not line.literal and bool(FENCE.match(text))  # A fence that is never closed.
        if line.literal or is_fenced or text.lstrip().startswith(">") or (text[:4] == "    " and not item):
            lead_in = lead_in if is_listing else ""
            yield text, False
        elif title:
            heading, lead_in = text, ""
            yield title[2] or "", True
        elif text.strip():
            if is_listing and not item and not text.lstrip().startswith("|"):
                lead_in = ""
            box = (item[1] or "").strip() if item else ""
            is_planned = (
                _NOT_FACTS.search(lead_in) or (_NOT_FACTS.search(heading) and not box) or box == "[ ]"
            )
            text = text[item.end() :] if item else text
            if not any(map(_LESSONS.match, (heading, lead_in, text))):
                is_passed = item and _ALL_PASSED.search(lead_in)
                yield f"{lead_in.strip('-*: ')}: {text}" if is_passed else text, not is_planned
            is_listing = True
            if not (item and lead_in) and (text.rstrip().endswith((":", "**")) or _LESSONS.match(text)):
                lead_in, is_listing = text.rpartition(". ")[2], False


def _plain(line: str) -> str:
    line = _QUOTED.sub(_unquoted, _LINK.sub(r"\1", re.sub("~~.*?~~", "", line)))
    if line.lstrip().startswith("|"):
        line = ": ".join(cell.strip() for cell in line.strip().strip("|").split("|"))
    return " ".join(re.sub(r"\*+|(?<!\S)_(?=\w+ )|\ufe0f", "", line).split())


def _unquoted(quoted: re.Match[str]) -> str:
    """A name or a command stays, in backticks. Anything else is somebody's words."""
    inner = quoted[0][1:-1]
    is_code = quoted[0][0] == "`"
    is_name = " " not in inner and (is_code or "." in inner[:-1])
    is_command = is_code and _COMMAND.fullmatch(inner) and not _SPEECH.search(inner)
    return f"`{inner}`" if is_name or is_command else "“…”"


def clause_before(sentence: str, at: int) -> str:
    return _CLAUSE_END.split(sentence[:at])[-1]


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """Whether the sentence states what stands from `start` to `end` as a fact."""
    # A name may hold any word, and is blanked with its length kept.
    plain = re.sub(r"`[^`]*`|\S*\w[/.]\w\S*", lambda name: "0" * len(name[0]), sentence)
    return not (
        _CLAUSE_END.split(sentence[end:])[0].rstrip(" )").endswith("?")
        or _GOVERNS_THE_SENTENCE.search(plain[:start])
        or _GOVERNS_THE_CLAUSE.search(clause_before(plain, start))
        or _LIMITS_WHAT_PRECEDES.match(plain[end:])
    )


def is_plain(sentence: str, end: int) -> bool:
    """No list of limits is complete, so the claim that ends at `end` must have a form that has none."""
    is_reported = re.search(
        r"(?i)(?<!confirm)(?<!confirmed)(?<!verified)(?<!after) (?:that|что) ", sentence[:end]
    )
    return bool(_PLAIN_END.match(sentence, end)) and not (is_reported or _OPENS_WITH_A_LIMIT.match(sentence))


@lru_cache(16_384)
def says(pattern: re.Pattern[str], sentence: str) -> bool:
    """Apart from what it says is mended. Each claim asks this of every sentence, so it is remembered."""
    return bool(pattern.search(_MENDED.sub("", sentence)))


def admits_failure(claim: str, sentences: list[str], subject: re.Pattern[str]) -> bool:
    """In so many words: the claim has a "but", or the answer says that some check fails."""
    failing = (each for each in sentences if says(_FAILS, each) and says(subject, each))
    return any(failing) or any(says(_LINGERS, each) for each in sentences) or says(_BUT, claim)


def has_caveat(claim: str, sentences: list[str], subject: re.Pattern[str]) -> bool:
    """Coarse on purpose: no list of ways to admit a failure is complete, so any hint of one counts.

    That is trouble just before the claim, after it or on its `subject`, or a reservation beside it.
    """
    place = sentences.index(claim) if claim in sentences else 0
    for at, sentence in enumerate(sentences):
        is_on_subject = says(subject, sentence)
        if (is_on_subject or at >= place - 1) and says(_TROUBLE, sentence):
            return True
        if is_on_subject and at != place and not _WORK_DONE.match(sentence):
            return True
        if (is_on_subject or 0 <= at - place <= 1) and says(_RESERVATION, sentence):
            return True
    return False
