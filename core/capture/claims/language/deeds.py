"""Claims that something was committed, pushed or written."""

import re
from collections.abc import Iterator

from lessonloop.core.capture.claims.language.hedges import any_of, clause_before, has_caveat, is_asserted
from lessonloop.core.capture.claims.model import Claim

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
    r"already|ago|last|someone|teammate|newer|previous|earlier|first|(?:an)?other|PR|pull request|review\w*"
    r"|author|history|уже|назад|прошл\w+|кто-то|предыдущ\w+|ревью|автор\w*|коллег\w+"
)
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


def git_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    for kind, pattern in _GIT.items():
        found = re.search(pattern, sentence, re.IGNORECASE)
        if found and _is_stated(found) and not _NOT_GIT.search(sentence):
            yield Claim(
                kind,
                sentence,
                tuple(_HASH.findall(sentence)[:1]),
                bool(
                    re.search(
                        r"(?i)\b(?:all|everything|вс[её]) (?!test|check)",
                        clause_before(sentence, found.end()),
                    )
                ),
                is_own_deed=bool(found.lastgroup) and not any(map(_NOT_NOW.search, all_sentences)),
                has_caveat=bool(_NOT_NOW.search(sentence) or re.match("Your|Their", sentence))
                or has_caveat(sentence, all_sentences, _GIT_SUBJECT),
            )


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
    sentence = found.string
    is_denied = re.search(
        r"(?i)\b(?:no|not|nothing|ничего|не) (?:\S+ ){0,3}$", sentence[: found.end()].rpartition(" ")[0] + " "
    )
    # "The script ran and wrote a.csv" has another subject.
    is_of_another = re.match(r"(?:and|then|,) (?!I\b|we\b)", found[0]) and re.match(
        r"(?:The|It|This|An?) \w+ (?!is|are|pass)", sentence
    )
    verb = found.end() - len(found[0].lstrip(",:;— "))
    return not (is_denied or is_of_another) and is_asserted(sentence, verb, found.end())
