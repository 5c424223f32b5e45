"""Claims that something was committed, pushed or written."""

import re
from collections.abc import Iterator

from lessonloop.core.claims.language.hedges import clause_before, is_asserted
from lessonloop.core.claims.model import Claim

_I = r"(?:^\W*|[,:;—] ?|\b(?:and|then|I|I've|I have|we|we've) )(?:(?:just|also|then|now|successfully) )*"
_WORK = r"(?:changes?|fix(?:es)?|work|commits?|branch|tag|code|files?|updates?|patch|everything|all)"
_OBJECT = rf"(?: (?:it|them|this|that|both|(?:(?:all|the|my|these|those|both|a|new|\d+|two) )*(?:\w+ )?{_WORK}|`[^`]+`))?"
_IS = (
    rf"\b{_WORK}(?:'s| is| are| was| were| has been| have been)?(?: now| all| both| already| successfully)* "
)
_THEN = (
    r"(?=\s*(?:$|[^\w\s`])| (?:and|but|locally|successfully|as|with|in (?:one|two|a|`?[0-9a-f]{7})|{0})\b)"
)
_BRANCH = r"(?:to|on|onto) (?:the |your |a |new )*(?:origin|upstream|remote|github|gitlab|main|master|dev\w*|git|repo\w*|PR|(?:\S+ )?branch|`?\w+/[\w-]+|`(?!\w+\()[\w/-]+(?=`))"
_GIT = {
    "commit": (
        rf"(?:(?P<deed>{_I})|{_IS})committed{_OBJECT}{_THEN.replace('{0}', _BRANCH + '|[0-9a-f]{7,40}')}"
        rf"|(?P<made>{_I}(?:made|created) (?:a|the|one|two) commits?\b(?! (?:message|hook|template)))"
        r"|\bcommit (?:\S+ )?(?:was |is |has been )?(?:created|made)\b"
        r"|(?P<ru>\b(?:закоммитила?|(?:сделал|создал)а? коммит)\b)|\bзакоммичен[аоы]?\b"
        r"|\bкоммит (?:\S+ )?(?:создан|сделан)\b|\bизменения зафиксированы в (?:git|коммите|репозитории)"
    ),
    "push": (
        rf"(?:(?P<deed>{_I})|{_IS}(?:committed and )?)(?:force-)?pushed{_OBJECT}(?: up)?{_THEN.replace('{0}', _BRANCH)}"
        r"|(?P<ru>\b(?:запушила?|сделала? пуш|(?:отправил|залил)а? (?:\w+ ){0,2}(?:в|на) `?(?:origin|github|gitlab|удал[её]нный репо\w+))\b)"
        r"|\bзапушен[аоы]?\b|\bотправлен[аоы]? (?:в|на) `?(?:origin|github|gitlab|удал[её]нный репо\w+)"
    ),
}
_NOT_GIT = re.compile(
    r"\b(?:transactions?|database|db|rows?|offsets?|images?|registry|docker|queue|stack|notifications?"
    r"|транзакци\w+|баз[аыеу]|образ\w*|реестр\w*|очеред\w+)\b",
    re.IGNORECASE,
)
_HELD_BACK = re.compile(
    r"\bun(?:committed|pushed|staged)|(?:n't|\bnot|\bnever)\b[^.;]{0,30}\b(?:commit|push)|\b(?:commit|push)\w*"
    r"[^.;]{0,30}\b(?:fail|reject|denied|blocked)|\bне (?:\w+ )?(?:за)?(?:комми|пуш)|\bнезакомми"
    r"|\b(?:коммит|пуш|push)[^.;]{0,30}(?:не прош|отклон|упал)",
    re.IGNORECASE,
)
_HASH = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b")
_ALL = re.compile(r"\b(?:all|everything|вс[её])\b", re.IGNORECASE)
_OLD = re.compile(r"\b(?:already|уже)\b", re.IGNORECASE)

_EXTENSIONS = (
    "py|pyi|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|rb|php|cs|c|h|cpp|hpp|swift|sh|ps1|bat|sql|html|s?css|md|rst"
    "|txt|jsonl?|ya?ml|toml|ini|cfg|conf|xml|csv|tsv|tf|proto|lock|log|pdf|png|svg|xlsx|docx|example"
)
_PATH = rf"`?(?P<path>(?:[A-Za-z]:)?[\w~./\\-]{{0,200}}\w\.(?:{_EXTENSIONS}))(?![\w/]|\.\w)`?"
_AFTER_PATH = (
    r"(?=\s*(?:$|[^\w\s'-])| (?:-|(?:with|and|for|which|that|containing|covering|so|in|at|as|accordingly"
    r"|to (?:use|\w+ the)|с|со|и|для|в корне|по)\b))"
)
_FILES = (
    rf"{_I}(?:created|wrote|written|saved|generated|updated|added)"
    rf"(?: (?:(?:a|the|new|file) )*| (?:[\w-]+ ){{0,5}}?(?:to|in|into|at|as) (?:the file )?){_PATH}{_AFTER_PATH}",
    rf"(?:^\W*|\b(?:is|are|was|were|been) |^(?:\w+ ){{1,2}})(?:now )?(?:written|saved|created) (?:to|in|at|as) {_PATH}",
    rf"(?:^\W*|\bfile ){_PATH} (?:has been|was) (?:created|written|saved|updated)(?=[.!,]|$| with| and| succ)",
    r"\b(?:созда[лн]|записа[лн]|сохран(?:ил|[её]н)|написал|добав(?:ил|лен)|обнов(?:ил|л[её]н)|сгенерировал)[аоы]?"
    rf"(?: (?:новый )?(?:файл |скрипт |модуль )?| (?:[\w-]+ ){{0,4}}?в (?:файле? )?){_PATH}{_AFTER_PATH}",
    rf"\bфайл {_PATH} (?:успешно )?(?:создан|записан|сохран[её]н|обновл[её]н)\b",
)
_PRODUCTS = re.compile(r"(?:node|vue|next|nuxt|react|three|d3|chart|express|nest|ember)\.js", re.IGNORECASE)
_HABIT = re.compile(
    r"\b(?:each|every|by default|on (?:start|exit|save)\w*|at (?:run|start)\w*|automatically|кажд\w+|при"
    r"|по умолчанию|автоматически|ignore\w*|support|references?|links?|mentions?|поддержк\w+|ссылк\w+)\b|ignore\b",
    re.IGNORECASE,
)
_UNWRITTEN = re.compile(
    r"\b(?:denied|rejected|failed|blocked|deleted|removed|renamed|moved|reverted|couldn't|could not"
    r"|отклон\w+|не удалось|удалил\w*|переименовал\w*|перен[её]с\w*|откатил\w*)\b",
    re.IGNORECASE,
)


def git_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    for sentence in sentences:
        for kind, pattern in _GIT.items():
            found = re.search(pattern, sentence, re.IGNORECASE)
            if found and _is_stated(sentence, found) and not _NOT_GIT.search(sentence):
                held_back = [each[0].lower() for text in all_sentences for each in _HELD_BACK.finditer(text)]
                names = ("commit", "комми", "staged") if kind == "commit" else ("push", "пуш")
                yield Claim(
                    kind,
                    sentence,
                    tuple(_HASH.findall(sentence)[:1]),
                    total=bool(_ALL.search(clause_before(sentence, found.end()))),
                    deed=bool(found.lastgroup) and not _OLD.search(sentence) and _is_mine(sentence, found),
                    qualified=any(name in each for each in held_back for name in names),
                )


def file_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    for sentence in sentences:
        if not re.search(r"\w\.\w", sentence) or _HABIT.search(sentence):
            continue
        for pattern in _FILES:
            for found in re.finditer(pattern, sentence, re.IGNORECASE):
                if _is_stated(sentence, found) and not _PRODUCTS.fullmatch(found["path"]):
                    yield Claim(
                        "file",
                        sentence,
                        (found["path"],),
                        # "Results are saved to out.csv" may only describe a program.
                        deed=not re.match(r"(?:is|are) ", found[0]) and _is_mine(sentence, found),
                        qualified=any(_owns_up(each, found["path"]) for each in all_sentences),
                    )


def _is_stated(sentence: str, found: re.Match[str]) -> bool:
    is_denied = re.search(r"\b(?:no|nothing|ничего) (?:\w+ )?$", sentence[: found.start()], re.IGNORECASE)
    verb = found.start() + len(found[0]) - len(found[0].lstrip(",:;— "))
    return not is_denied and is_asserted(sentence, verb, found.end())


def _is_mine(sentence: str, found: re.Match[str]) -> bool:
    """Not "you fixed it and pushed", nor "the script ran and wrote"."""
    others = r"\b(?:you|he|she|they|someone|who|which|that|bot|script|job|CI|ты|вы|он|она|кто\S*|котор\w+|скрипт)\b"
    return bool(re.search(r"\bI\b", found[0])) or not re.search(
        others, sentence[: found.start()], re.IGNORECASE
    )


def _owns_up(sentence: str, path: str) -> bool:
    is_about_it = path.rpartition("/")[2] in sentence or re.search(
        r"(?i)\b(?:write|edit|it|запись|его)\b", sentence
    )
    return bool(is_about_it and _UNWRITTEN.search(sentence))
