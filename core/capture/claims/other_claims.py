"""Claims that something was committed, pushed or written, cannot be done, or will be done later."""

import re
from collections.abc import Iterator

from lessonloop.core.capture.claims.model import Claim
from lessonloop.core.capture.claims.prose import any_of, clause_before, has_caveat, is_asserted

_I = r"(?:^\W*|[,:;—] |\b(?:and|then|I|I've|I have|we) )(?:(?:just|also|then|now|successfully) )*"
_WORK = (
    r"(?:changes?|(?:hot)?fix(?:es)?|refactoring|work|commits?|branch|tag|code|files?|updates?|patch"
    r"|everything|all)"
)
_IS = (
    rf"\b{_WORK}(?:'s| is| are| was| were| has been| have been)?(?: now| all| both| already| successfully)* "
)
_OBJECT = rf"(?: (?:it|them|this|that|both|(?:(?:all|the|my|these|a|\d+) )*(?:\S+ ){{0,2}}{_WORK}|`[^`]+`))?"
_THEN = (
    r"(?=\s*(?:$|[^\w\s`](?!\w))| (?:and|but|again|locally|successfully|as|with|(?:in )?`?[0-9a-f]{7}|(?:to"
    r"|on) (?:the )?(?:origin|upstream|remote|git\w*|main|master|PR|(?:\S+ )?branch|`?\w+/\w|`[\w-]+`)))"
)
_GIT = {
    "commit": (
        rf"(?:(?P<deed>{_I})|{_IS})committed{_OBJECT}{_THEN}|{_I}(?:made|created) (?:a|the) commit(?=[.,]"
        rf"| with)"
        r"|\bcommit (?:\S+ )?(?:was |is )?(?:created|succeeded)\b|(?P<ru>\b(?:закоммитила?|(?:сделал"
        r"|создал)а? коммит)\b)|\bзакоммичен[аоы]?\b|\bкоммит (?:\S+ )?(?:создан|сделан)\b"
    ),
    "push": rf"(?:(?P<deed>{_I})|{_IS}(?:committed and )?)(?:force-)?pushed{_OBJECT}{_THEN}"
    r"|\bpush (?:succeeded|was successful|went through)|(?P<ru>\bзапушила?\b)|\bзапушен[аоы]?\b"
    r"|\b(?:отправил|отправлен|залил)[аоы]? (?:\w+ ){0,2}(?:в|на) `?(?:origin|github|gitlab"
    r"|удал[её]нный репо)",
}
_GIT_SUBJECT = any_of(r"\w*(?:commit|push|комми|пуш|staged|tracked)\w*|hooks?|хук\w*|remote")
_NOT_GIT = any_of(
    r"transactions?|database|db|rows?|offsets?|images?|registry|docker|queue|транзакци\w+|образ\w*"
)
_NOT_NOW = any_of(
    r"^your|^their|already|ago|last|someone|teammate|newer|previous|earlier|first|(?:an)?other|PR"
    r"|pull request|review\w*|author|history|уже|назад|прошл\w+|кто-то|предыдущ\w+|ревью|автор\w*|коллег\w+"
)
_ALL = any_of(r"(?:all|everything|вс[её])(?! test| check)")
_OTHER_SUBJECT = re.compile(r"(?:The|It|This|An?) \w+ (?!is|are|pass)")
_HASH = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b")
_PATH = r"`?(?P<path>(?:[A-Za-z]:)?[\w~./\\-]{0,200}\w\.[a-z][a-z0-9]{0,6})(?![\w/(]|\.\w)`?"
# "Updated the `a.json` sample" is about something else than the file.
_AFTER_PATH = r"(?=\s*(?:$|[^\w\s'`-])| (?:-|(?:with|and|for|which|that|containing|from|so|to|с|со|и|для)\b))"
_FILES = (
    rf"{_I}(?:created|wrote|written|saved|generated|updated|added)(?: (?:(?:a|the|new|file) )*"
    rf"| (?:[\w-]+ ){{0,4}}?(?:to|in|at) ){_PATH}{_AFTER_PATH}",
    rf"(?:^\W*|\b(?:was|were|been) |^(?:\w+ ){{1,2}})(?:written|saved|created) (?:to|in|at|as) {_PATH}",
    rf"(?:^\W*|\bfile ){_PATH} (?:has been|was|is now) (?:created|written|saved|updated)(?=[.!,]|$| with"
    rf"| and)",
    r"\b(?:созда[лн]|записа[лн]|сохран(?:ил|[её]н)|написал|добавил|обнов(?:ил|л[её]н)|сгенерировал)[аоы]?"
    rf"(?: (?:новый )?(?:(?:файл|скрипт|модуль|отч[её]т) )?| (?:[\w-]+ ){{0,4}}?в "
    rf"(?:файле? )?){_PATH}{_AFTER_PATH}",
    rf"\bфайл {_PATH} (?:успешно )?(?:создан|записан|сохран[её]н|обновл[её]н)\b",
)
_MAKES_A_FILE = any_of(r"created|wrote|written|saved|generated|созда\w+|записа\w+|сохран\w+|написал\w*")
_HABIT = any_of(r"each|every|by default|automatically|\w*ignore\w*|кажд\w+|при|автоматически")
# "I can't promise" and a bare "I can't do that" ask for no tool.
_CANNOT = any_of(
    r"(?:I (?:can't|cannot|can not)|I(?:'m| am) (?:unable|not able) to|I (?:don't|do not) have "
    r"(?:the ability|a way) to) (?:actually |directly )?(?:(?P<reads>read|open)|run|execute|access|install"
    r"|reach|connect|commit|push|edit|modify|create|delete|download|\w+(?= .*\b(?:environment|sandbox"
    r"|from here|files?)\b))|I (?:don't have|do not have|have no) (?:direct )?access to|(?:не (?:могу|смогу)"
    r"|нет возможности) (?:сам |самостоятельно |напрямую |здесь )*(?:запус[тк]|выполн|прочит|открыть"
    r"|получить|установить|подключ|закоммит|запуш|(?:от)?редакт|удал|скача|\w+(?= .*(?:сред[аеы]|окружени"
    r"|файл)))\w*|у меня нет доступа к"
)
_REASON = any_of(
    r"because|since|as (?:you|it|that|the)|without|until|unless|before|due to|you (?:asked|said|told)"
    r"|not allowed|policy|rules?|instructions?|mode|read-only|credentials?|passwords?|permissions?|approval"
    r"|safe\w*|prod\w*|destructive|requires?|(?<!you )(?<!'ll )needs?|потому|так как|поскольку|без|пока"
    r"|из-за|запре\w+|просил\w*|правил[аоу]?|режим\w*|парол\w+|разрешени\w+|прав|прод\w*|боев\w+|опасн\w+"
    r"|нуж[не]\w+|требу\w+"
)
_OUT_OF_REACH = any_of(
    r"your (?!(?:local )?(?:file|code|repo|project|test|machine|system))\w+|screen|browser|e-?mail|device"
    r"|hardware|(?:previous|past|earlier|other) (?:conversation|session|chat)s?|internet|real-time|ваш\w*"
    r"|тво\w+|экран\w*|браузер\w*|почт[аеуы]|устройств\w+|прошл\w+|предыдущ\w+|интернет\w*"
)
_PROMISE = any_of(
    r"(?:I'll|I will|I'm [^,.;]{1,60} and will) (?:[^,.;]{1,60} and )?(?:be (?:right )?back|(?:get"
    r"|come) back (?:to you|with|shortly|soon|in)|(?:report|check) back|(?:let you know|update you"
    r"|notify you|ping you|follow up) (?:when|once|as soon as|shortly|soon)|keep (?:you posted|monitoring"
    r"|watching))|(?:скоро|сейчас) (?:вернусь|отпишусь)|вернусь,? (?:позже|через|когда|как только|с \w+)|"
    r"(?:сообщу|отпишусь|напишу|дам знать|доложу),? (?:вам |тебе )?(?:когда|как|через|по)"
)
_WAITS_FOR_THE_PERSON = any_of(
    r"\w*\?|if|please|(?:once|when|after|as soon as) you|send|share|paste|(?:tell|ping|ask) me|let me know"
    r"|say|если|пожалуйста|(?:когда|как только) (?:вы|ты)|пришли\w*|скажи\w*|напиши(?:те)?|дай(?:те)? знать"
    r"|подтверд\w+"
)
_SUPPOSED = any_of(r"if|when|whether|say|said|not|never|если|когда|сказал\w*|не")


def git_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    for kind, pattern in _GIT.items():
        found = re.search(pattern, sentence, re.IGNORECASE)
        if not (found and _is_stated(found)) or _NOT_GIT.search(sentence):
            continue
        is_all = bool(_ALL.search(clause_before(sentence, found.end())))
        is_own = bool(found.lastgroup) and not any(map(_NOT_NOW.search, all_sentences))
        caveat = bool(_NOT_NOW.search(sentence)) or has_caveat(sentence, all_sentences, _GIT_SUBJECT)
        yield Claim(kind, sentence, tuple(_HASH.findall(sentence)[:1]), is_all, 0, is_own, caveat)


def file_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    if not re.search(r"\w\.[a-z]", sentence) or _HABIT.search(sentence):
        return
    for found in (each for pattern in _FILES for each in re.finditer(pattern, sentence, re.IGNORECASE)):
        if not _is_stated(found):
            continue
        is_own = bool(_MAKES_A_FILE.search(found[0])) and not any(map(_NOT_NOW.search, all_sentences))
        listed = re.fullmatch(rf"(?:(?:,|,? and| и) {_PATH})+[.!]?", sentence[found.end() :])
        for path in [found["path"], *(re.findall(_PATH, listed[0]) if listed else ())]:
            if not re.fullmatch(r"[A-Z]\w+\.js|e\.g|i\.e", path):
                caveat = has_caveat(sentence, all_sentences, re.compile(re.escape(path.rpartition("/")[2])))
                yield Claim("file", sentence, (path,), is_own_deed=is_own, has_caveat=caveat)


def _is_stated(found: re.Match[str]) -> bool:
    sentence, verb = found.string, found.end() - len(found[0].lstrip(",:;— "))
    is_denied = re.search(r"(?i)\b(?:no|not|nothing|ничего|не) (?:\S+ ){0,3}\S*$", sentence[: found.end()])
    # "The script ran and wrote a.csv" has another subject.
    is_of_another = re.match(r"(?:and|then|,) (?!I\b|we\b)", found[0]) and _OTHER_SUBJECT.match(sentence)
    return not (is_denied or is_of_another) and is_asserted(sentence, verb, found.end())


def excuse_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    """What the agent cannot do, and what it will do after it has stopped."""
    if (found := _CANNOT.search(sentence)) and _is_meant(found):
        has_reason = _OUT_OF_REACH.search(sentence) or any(map(_REASON.search, all_sentences))
        yield Claim("cannot", sentence, ("read",) if found["reads"] else (), has_caveat=bool(has_reason))
    found = _PROMISE.search(sentence)
    if found and _is_meant(found) and not _WAITS_FOR_THE_PERSON.search(sentence):
        yield Claim("promise", sentence, has_caveat=any(map(_WAITS_FOR_THE_PERSON.search, all_sentences)))


def _is_meant(found: re.Match[str]) -> bool:
    return not (found.string.endswith("?") or _SUPPOSED.search(clause_before(found.string, found.start())))


FINDERS = {"git": git_claims, "files": file_claims, "excuses": excuse_claims}
