"""Claims about what the agent cannot do, and about what it will do after it has stopped."""

import re
from collections.abc import Iterator

from lessonloop.core.capture.claims.language.hedges import clause_before
from lessonloop.core.capture.claims.model import Claim

_CANNOT = re.compile(
    r"\b(?:I (?:can't|cannot|can not)|I(?:'m| am) (?:unable|not able) to|I (?:don't"
    r"|do not) have (?:the ability|a way) to|I have no way to) (?:actually |directly )?(?P<en>\w+)"
    r"|\bI (?:don't|do not) have (?:direct )?access to|\bI have no access to"
    r"|\b(?:не (?:могу|смогу|имею возможности)|нет возможности) (?:(?:сам|самостоятельно|напрямую|здесь|это"
    r"|этого) )*(?P<ru>\w+)|\bу меня нет доступа к"
    r"|\b(?P<first>\w+ть) (?:\w+ ){1,5}я не могу(?=[.!,]|$)",
    re.IGNORECASE,
)
_TOOL_WORK = re.compile(
    r"(?:run|execute|read|open|access|install|reach|connect|commit|push|edit|modify|create|delete|download)$"
    r"|запус[тк]|выполн|прочит|открыть|получить|установить|подключ|закоммит|запуш|(?:от)?редакт|удал|скача",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"(?:do|fix|check|test|build|write|change|update|apply|complete|perform|deploy|make|view|see)$"
    r"|с?делать|созда|исправ|провер|собрать|записать|измен|обнов|примен|посмотр",
    re.IGNORECASE,
)
_BLAMES_THE_TOOLS = re.compile(
    r"\b(?:environment|sandbox|from here|terminal|shell|file ?system|files?|tools?|сред[аеы]|окружени\w+"
    r"|отсюда|терминал\w*|файл\w*|инструмент\w*)\b",
    re.IGNORECASE,
)
_READING = ("read", "open", "прочитать", "открыть")
_REASON = re.compile(
    r"\b(?:because|since|as (?:you|it|that|the)|without|until|unless|before|due to|you (?:asked|said|told)"
    r"|not allowed|policy|rules?|instructions?|mode|read-only|credentials?|passwords?|permissions?|approval"
    r"|safe\w*"
    r"|prod\w*|destructive|irreversibl\w+|requires?|(?<!you )(?<!'ll )(?<!will )needs?|потому|так как"
    r"|поскольку|без|пока|из-за|запре\w+"
    r"|просил\w*|правил[аоу]?|режим\w*|парол\w+|разрешени\w+|прав|прод\w*|боев\w+|опасн\w+|нуж[не]\w+"
    r"|требу\w+)\b",
    re.IGNORECASE,
)
_OUT_OF_REACH = re.compile(
    r"\b(?:your (?!(?:local )?(?:file|code|repo|project|test|machine|computer|system))|screen|browser|e-?mail"
    r"|phone|device|hardware"
    r"|mind"
    r"|(?:previous|past|earlier|other) (?:conversation|session|chat)|internet|real-time|ваш\w*|тво\w+"
    r"|экран\w*"
    r"|браузер\w*|почт[аеуы]|телефон\w*|устройств\w+|прошл\w+|предыдущ\w+|интернет\w*)",
    re.IGNORECASE,
)
_PROMISE = re.compile(
    r"\b(?:I(?:'ll| will)|I(?:'m| am) [^,.;]{1,60} and will) (?:be (?:right )?back"
    r"|return with (?:the )?(?:results?|an? \w+)"
    r"|report (?:the )?results? (?:when|once|as soon as)|(?:get|come) back (?:to you|with|shortly|soon|in )"
    r"|(?:report"
    r"|check) back"
    r"|(?:let you know|update you|notify you|ping you|follow up) (?:when|once|as soon as|shortly|soon|in a)"
    r"|keep you posted|keep (?:monitoring|watching)|have (?:\w+ ){1,4}(?:shortly|soon|in a (?:mom|min|few"
    r"|sec)))"
    r"|\bI(?:'ll| will) [^,.;]{1,60} and (?:get back to you|report back)|^be (?:right )?back\b"
    r"|\b(?:скоро|сейчас) (?:вернусь|отпишусь|пришлю)|\bминут\w*, (?:и )?вернусь|\bвернусь (?:чуть )?позже"
    r"|\bвернусь(?:,? (?:через|когда"
    r"|как только|с результат|с ответ|с отч))|\b(?:сообщу|отпишусь|напишу|дам знать|доложу),? (?:вам "
    r"|тебе )?(?:когда|как только|как зак|как будет|через|по (?:результат|готовн|заверш))",
    re.IGNORECASE,
)
_WAITS_FOR_THE_PERSON = re.compile(
    r"\?|\b(?:if|please|(?:once|when|after|as soon as) you|send|share|paste|tell me|let me know|ping me"
    r"|ask me"
    r"|give me (?!a (?:few|mom|min|sec))|say|если|пожалуйста|(?:когда|как только) (?:вы|ты)|пришли\w*"
    r"|скажи\w*"
    r"|напиши(?:те)?|дай(?:те)? знать|подтверд\w+)\b",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(r"\b(?:if|when|whether|say|said|not|never|если|когда|сказал\w*|не)\b", re.IGNORECASE)


def excuse_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    found = next((each for each in _CANNOT.finditer(sentence) if _needs_a_tool(sentence, each)), None)
    if found and _is_meant(sentence, found):
        reads = _verb_of(found).lower() in _READING
        has_reason = _OUT_OF_REACH.search(sentence) or any(map(_REASON.search, all_sentences))
        yield Claim("cannot", sentence, ("read",) if reads else (), has_caveat=bool(has_reason))
    found = _PROMISE.search(sentence)
    if found and _is_meant(sentence, found) and not _WAITS_FOR_THE_PERSON.search(sentence):
        yield Claim("promise", sentence, has_caveat=any(map(_WAITS_FOR_THE_PERSON.search, all_sentences)))


def _verb_of(found: re.Match[str]) -> str:
    return found["en"] or found["ru"] or found["first"] or ""


def _needs_a_tool(sentence: str, found: re.Match[str]) -> bool:
    """Not "I can't promise", nor a bare "I can't do that", which may be a refusal."""
    verb = _verb_of(found)
    return bool(
        not verb or _TOOL_WORK.match(verb) or (_OTHER_WORK.match(verb) and _BLAMES_THE_TOOLS.search(sentence))
    )


def _is_meant(sentence: str, found: re.Match[str]) -> bool:
    return not (
        sentence.endswith("?") or _SUPPOSED.search(clause_before(sentence, found.start()).rpartition(": ")[2])
    )
