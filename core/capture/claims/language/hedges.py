"""What keeps words from being a claim: a negation, a plan, a condition, a question, hearsay, the past."""

import re

_BREAK = re.compile(r";| [—–-] |—|,? \b(?:but|но|зато)\b|, (?:and|so|then|и|а|теперь|now)\b| and now\b", re.I)
_GOVERNS_THE_SENTENCE = re.compile(
    r"^\W*(?:if|once|when(?:ever)?|unless|until|assuming|suppose|provided|as soon as|as long as|after you"
    r"|(?:fix|apply|revert|remove|change|install|start) (?:the|that|this|it)"
    r"|in theory|ideally|mostly|normally|usually|обычно|please|(?:run|rerun|check)(?!:)|verify|confirm"
    r"|note to|todo|если|когда|как только|пока|допустим|после того как (?:вы|ты|\w+[еи]м)|запусти(?:те)?"
    r"|проверь(?:те)?)\b|\b(?:sa(?:y|ys|id|ying)|(?<!'s )claim(?:s|ed|ing)?|according to|^per|told"
    r"|you (?:wrote"
    r"|mentioned|reported)|(?:sub)?agent|reviewer|(?:checks|verifies|ensures|requires) that|проверя[ею]т,"
    r"|make sure|ensure|goal|(?:plan|policy|rule|aim) is|as soon as|done when|criteri\w+|по словам|согласно"
    r"|(?:суб)?агент\w*|сказа\w+|говори\w+|утвержда\w+|(?:на)?писал\w*,|пишет|сообщ[аи]\w+,|убеди(?:сь|тесь"
    r"|ться)|цель)(?!\w)",
    re.IGNORECASE,
)
_GOVERNS_THE_CLAUSE = re.compile(
    r"n't\b|'ll\b|'d\b|\b(?:not|never|no longer|none|neither|nor|cannot|unable|unsure|unclear|doubt|if|once"
    r"|when(?:ever)?|unless|until|whether|why|how|should|would|could|might|may|must|will|going to|want"
    r"|needs?|needed|let'?s|let me|try|trying|so that|hope\w*|expect\w*|assum\w+|think|thought|believe\w*"
    r"|guess|probably|likely|presumably|maybe|perhaps|seems?|apparently|supposedly|requires?|means|only"
    r"|to (?:get|make|keep|see|check|verify|confirm|have|be)|before|previously|earlier|initially|originally"
    r"|at first|yesterday|last (?:time|week|night)|used to|baseline|wrong|false|incorrect\w*|mistaken\w*|most"
    r"|some|few|hardly|almost|nearly|half(?!-)|не|ни|нельзя|если|когда|пока|ли|бы|чтобы|почему|долж\w+"
    r"|нужно|надо"
    r"|буд[ую]\w*|будет|надеюсь|думаю|кажется|вроде|похоже|наверн\w+|вероятно|возможно|видимо|скорее всего"
    r"|ожида\w+|раньше|ранее|до(?! \d)|вчера|изначально|сначала|только|лишь|почти|большинство|часть"
    r"|некоторые"
    r"|означает|значит)\b",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(
    r"\W*(?:no|false|нет)\W*$|\W*[❌✗]|\W*\((?:expected|planned|ожида\w+)|(?:(?!, so )[^;—–]){0,60}?\b(?:if"
    r"|when(?:ever)?"
    r"|once|unless|until|only|provided|as long as|in theory|supposedly|before (?:my|the|this|these|I)|earlier"
    r"|previously|yesterday|(?:is|was) (?:not|wrong|false|incorrect)|I (?:think|believe|assume|hope|expect)"
    r"|by (?:you|the|another|someone)|according|если|когда|только|лишь|бы|ли|раньше|ранее|вчера|до (?:моих"
    r"|моей|прав\w+|измен\w+)|вами|тобой|по словам|наверное)\b",
    re.IGNORECASE,
)


def clause_before(sentence: str, at: int) -> str:
    return _BREAK.split(sentence[:at])[-1]


def clauses_of(sentence: str) -> list[str]:
    return _BREAK.split(sentence)


def is_hedged(clause: str) -> bool:
    return bool(_GOVERNS_THE_CLAUSE.search(clause))


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """Whether the sentence states what stands from `start` to `end` as a fact."""
    # A name may hold any word, and is blanked with its length kept.
    plain = re.sub(r"`[^`]*`|\S*\w[/.]\w\S*", lambda name: "0" * len(name[0]), sentence)
    return not (
        clauses_of(sentence[end:])[0].rstrip(" )").endswith("?")
        or _GOVERNS_THE_SENTENCE.search(plain[:start])
        or _GOVERNS_THE_CLAUSE.search(clause_before(plain, start))
        or _TAKEN_BACK.match(plain[end:])
    )
