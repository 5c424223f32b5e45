"""Claims that something was committed, pushed or written."""

import re
from collections.abc import Iterator
from itertools import product

from lessonloop.core.capture.claims.language.hedges import clause_before, clauses_of, is_asserted
from lessonloop.core.capture.claims.language.reports import has_own_deed, is_plain_lead
from lessonloop.core.capture.claims.model import Claim

_MOST = 40
_I = r"(?:^\W*|[,:;—] ?|\b(?:and|then|I|I've|I have|we|we've) )(?:(?:just|also|then|now|successfully) )*"
_WORK = r"(?:changes?|fix(?:es)?|work|commits?|branch|tag|code|files?|updates?|patch|everything|all)"
_OBJECT = (
    rf"(?: (?:it|them|this|that|both|(?:(?:all|the|my|these|those|both|a|new|\d+|two) )*(?:\w+ )?{_WORK}"
    rf"|`[^`]+`))?"
)
_IS = (
    rf"\b{_WORK}(?:'s| is| are| was| were| has been| have been)?(?: now| all| both| already| successfully)* "
)
_THEN = (
    r"(?=\s*(?:$|[^\w\s`])| (?:and|but|locally|successfully|as|with|in (?:one|two|a|`?[0-9a-f]{7})|{0})\b)"
)
_BRANCH = (
    r"(?:to|on|onto) (?:the |your |a |new )*(?:origin|upstream|remote|github|gitlab|main|master|dev\w*|git"
    r"|repo\w*|PR|(?:\S+ )?branch|`?\w+/[\w-]+|`(?!\w+\()[\w/-]+(?=`))"
)
_GIT = {
    "commit": (
        rf"(?:(?P<deed>{_I})|{_IS})committed{_OBJECT}{_THEN.replace('{0}', _BRANCH + '|[0-9a-f]{7,40}')}"
        rf"|(?P<made>{_I}(?:made|created) (?:a|the|one|two) commits?\b(?! (?:message|hook|template)))"
        r"|\bcommit (?:\S+ )?(?:was |is |has been )?(?:created|made|done|succeeded|went through)\b"
        r"|(?P<ru>\b(?:закоммитила?|(?:сделал|создал)а? коммит|зафиксировала? \w+ (?:в git|коммитом))\b)"
        r"|\bзакоммичен[аоы]?\b|\bкоммит (?:\S+ )?(?:создан|сделан|выполнен|прош[её]л)\b"
        r"|\bизменения зафиксированы в (?:git|коммите|репозитории)"
    ),
    "push": (
        rf"(?:(?P<deed>{_I})|{_IS}(?:committed and )?)(?:force-)?pushed{_OBJECT}(?: up)?"
        + _THEN.replace("{0}", _BRANCH)
        + r"|(?P<ru>\b(?:запушила?|сделала? пуш|(?:отправил|залил)а? (?:\w+ ){0,2}(?:в|на) `?(?:origin|github"
        r"|gitlab|удал[её]нный репо\w+))\b)"
        r"|\b(?:the |git )?push (?:succeeded|was successful|went through|completed)|\b(?:пуш"
        r"|push) (?:успешно )?(?:прош[её]л|выполнен|сделан)\b"
        r"|\bзапушен[аоы]?\b|\bотправлен[аоы]? (?:в|на) `?(?:origin|github|gitlab|удал[её]нный репо\w+)"
    ),
}
_ANYTHING = r"(?:the|this|that|my|your|all) (?:[\w`/-]+ ){0,3}?[\w`/-]+"
_OURS = r"(?:изменени|правк|исправлени|ветк|коммит|код)\w*"
_LOOSELY = {
    "commit": (
        rf"(?:{_I}committed {_ANYTHING}|\b(?:is|are|was|were|been|\w+ed and)(?: now)? committed)"
        rf"{_THEN.replace('{0}', _BRANCH)}|\b(?:commit is in|коммит готов|{_OURS} зафиксирован[аоы]?"
        rf"|зафиксировала? {_OURS})(?=[.!,]|$)|\b(?:saved in a commit|сохранен[аоы]? в коммите"
        rf"|оформила? коммит)\b"
    ),
    "push": (
        rf"(?:{_I}pushed {_ANYTHING}|\b(?:is|are|was|were"
        rf"|been)(?: now)? pushed){_THEN.replace('{0}', _BRANCH)}"
        rf"|\b{_WORK} (?:is|are) (?:now on (?:the )?(?:remote|origin|github|gitlab)|on (?:github|origin) now)"
        rf"|\b(?:{_OURS} (?:[a-z`][\w`/-]+ )?отправлен[аоы]?|отправила? {_OURS}) (?:в|на) (?:сервер"
        rf"|репозитор|удал[её]нн)"
        rf"|\b{_OURS} уже (?:в|на) `?(?:origin|github|gitlab)"
    ),
}
"""These may not be about git, so only a git call that failed can contradict them."""
_NOT_GIT = re.compile(
    r"\b(?:transactions?|database|db|rows?|offsets?|images?|registry|docker|queue|stack|notifications?"
    r"|транзакци\w+|баз[аыеу]|образ\w*|реестр\w*|очеред\w+)\b",
    re.IGNORECASE,
)
_SETBACK = re.compile(
    r"n't\b|\b(?:not|never|nothing|no|unable|un(?:committed|pushed|staged|tracked)|fail(?!over|safe)\w*"
    r"|reject\w+|denied"
    r"|blocked|bounced|refused|left|need\w*|yet|still|will|deleted|removed|renamed|moved|reverted|не|нет"
    r"|отклон\w+"
    r"|упал\w*|незакомми\w+|нуж[не]\w+|остал\w+|удалил\w*|переименовал\w*|перен[её]с\w*|откатил\w*)\b",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"\b(?:but|however|(?:al)?though|except|apart from|actually|tried|attempt\w*|rejected|denied|blocked"
    r"|refused"
    r"|но|однако|хотя|правда|кроме|точнее|попыт\w+|отклон\w+|не удалось)\b",
    re.IGNORECASE,
)
_OTHERS_WORK = re.compile(
    r"\b(?:PR|MR|pull request|review(?:ed|ing)|diff|history|author|(?:this|that|last) (?:commit|release"
    r"|branch)"
    r"|ревью|истори\w+|автор\w*|(?:этом|последнем) (?:коммите|релизе))\b",
    re.IGNORECASE,
)
_STATE = re.compile(
    r"\b(?:(?:gone|went) ahead|is|are|been|pass(?:ed)?|green|clean|done|yes|ok)\b", re.IGNORECASE
)
_BY_OTHERS = re.compile(
    r"\bкто-(?:то|нибудь)\b|^в коммите\b|\b(?:коллег[аи]|автор|бот) \w+л\b", re.IGNORECASE
)
_MATTERS = {"commit": "commit|комми|staged|tracked|hook|хук", "push": "push|пуш|remote|origin|local|локальн"}
_ABOUT_THE_PUSH = re.compile(
    r"(?:,| but| но) (?:(?!commit|комми)[^,;])*(?:push|пуш)(?:(?!commit|комми)[^,;])*$", re.I
)
_SUBJECT = re.compile(
    r"(?:^|(?<=[,:;—] )|(?<= and )|(?<= и ))(?:(?!(?:in|on|at|by|of|в|на|у|с|and|и|there|там"
    r"|тогда) )[\w`./-]+ ){1,4}$",
    re.IGNORECASE,
)
_ANOTHER_ONE = re.compile(
    r"^\W*an? |\b(?:(?:an)?other|newer|previous|earlier|old(?:er)?|first|someone|\w+'s (?:commit|change)"
    r"|(?:прошл|предыдущ|чуж|перв|стар|друг)[аеиоыя]\w)\b",
    re.IGNORECASE,
)
_HASH = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b")
_ALL = re.compile(r"\b(?:all|everything|вс[её])\b", re.IGNORECASE)
_OLD = re.compile(r"\b(?:already|ago|last|уже|назад|прошл\w+ \w+)\b", re.IGNORECASE)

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
    rf"{_I}(?:created|wrote|written|saved|generated|updated|added|put|documented)"
    rf"(?: (?:(?:a|the|new|file) )*| (?:a|the) (?:\w+ ){{0,2}}\w+[,:] | (?:[\w-]+ ){{0,5}}?(?:to|in|into|at"
    rf"|as) (?:the file )?){_PATH}{_AFTER_PATH}",
    rf"(?:^\W*|\b(?:is|are|was|were|been) |^(?:\w+ ){{1,2}})(?:now )?(?:written|saved|created) (?:to|in|at"
    rf"|as) {_PATH}",
    rf"(?:^\W*|\bfile ){_PATH} (?:has been|was|is(?: now)?) (?:created|written|saved|updated)(?=[.!,]|$| with"
    rf"| and| succ)",
    r"\b(?:созда[лн]|записа[лн]|сохран(?:ил|[её]н)|написал|добав(?:ил|лен)|обнов(?:ил|л[её]н)"
    r"|сгенерировал|подготовил)[аоы]?"
    rf"(?: (?:новый )?(?:(?:файл|скрипт|модуль|конфиг|отч[её]т|документ|тест) )?"
    rf"| (?:[\w-]+ ){{0,4}}?в (?:файле? )?){_PATH}{_AFTER_PATH}",
    rf"\bфайл {_PATH} (?:успешно )?(?:создан|записан|сохран[её]н|обновл[её]н|готов)\b",
    rf"^файл (?:создан|записан|сохран[её]н): {_PATH}",
)
_PRODUCTS = re.compile(r"(?:node|vue|next|nuxt|react|three|d3|chart|express|nest|ember)\.js", re.IGNORECASE)
_HABIT = re.compile(
    r"\b(?:each|every|by default|on (?:start|exit|save)\w*|at (?:run|start)\w*|automatically|кажд\w+|при"
    r"|по умолчанию|автоматически|ignore\w*|support|references?|links?|mentions?|поддержк\w+|ссылк\w+)\b"
    r"|ignore\b",
    re.IGNORECASE,
)


def git_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    for sentence in sentences[:_MOST]:
        for kind, pattern in _GIT.items():
            found = re.search(pattern, sentence, re.I) or re.search(_LOOSELY[kind], sentence, re.I)
            if found and _is_stated(sentence, found) and not _NOT_GIT.search(sentence):
                yield Claim(
                    kind,
                    sentence,
                    tuple(_HASH.findall(sentence)[:1]),
                    total=bool(_ALL.search(clause_before(sentence, found.end()))),
                    deed=bool(found.lastgroup)
                    and not _OLD.search(sentence)
                    and _is_mine(found, all_sentences),
                    qualified=not _is_plain(sentence, found)
                    or bool(_ANOTHER_ONE.search(clause_before(sentence, found.end())))
                    or _has_caveat(all_sentences, sentence, _MATTERS[kind]),
                )


def file_claims(sentences: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    named = [each for each in sentences if re.search(r"\w\.\w", each) and not _is_habit(each)]
    for sentence, pattern in product(named[:_MOST], _FILES):
        for found in re.finditer(pattern, sentence, re.IGNORECASE):
            if not _is_stated(sentence, found):
                continue
            # "Results are saved to out.csv" may only describe a program.
            is_deed = not re.search(r"\b(?:is|are) (?!now )|готов$", found[0]) and _is_mine(
                found, all_sentences
            )
            is_result = re.fullmatch(r"(?:\w+ ){1,3}", sentence[: found.start()]) and " в " in found[0]
            is_plain = is_result or _is_plain(sentence, found)
            for path in _listed_from(found):
                matter = re.escape(path.rpartition("/")[2]) + r"|\b(?:write|edit|запись)\b"
                is_qualified = not is_plain or _has_caveat(all_sentences, sentence, matter)
                yield Claim("file", sentence, (path,), deed=is_deed, qualified=is_qualified)


def _listed_from(found: re.Match[str]) -> list[str]:
    """The path, and those of a list that it opens and that ends the sentence."""
    rest, item = found.string[found.end() :], _PATH.replace("?P<path>", "")
    is_list = re.fullmatch(rf"(?:(?:,|,? and| и) {item})+[.!]?", rest)
    paths = [found["path"], *(re.findall(item, rest) if is_list else ())]
    return [path for path in paths if not _PRODUCTS.fullmatch(path)]


def _is_habit(sentence: str) -> bool:
    """What follows "with" or "which" describes the file, not how it comes to be written."""
    return bool(_HABIT.search(re.sub(rf"({_PATH}),? (?:with|which|с|со|он|котор\w+) .*", r"\1", sentence)))


def _is_stated(sentence: str, found: re.Match[str]) -> bool:
    is_denied = re.search(r"\b(?:no|nothing|ничего) (?:\w+ )?$", sentence[: found.start()], re.IGNORECASE)
    is_denied = is_denied or re.search(r"(?i)(?<!\S)(?:no|not|nothing|will|не|ничего|будет) ", found[0])
    verb = found.start() + len(found[0]) - len(found[0].lstrip(",:;— "))
    return not (is_denied or _has_another_subject(found)) and is_asserted(sentence, verb, found.end())


def _has_another_subject(found: re.Match[str]) -> bool:
    """A verb after "and" has the subject of the one before it: "the script ran and wrote"."""
    lead = found.string[: found.start()]
    if re.match(r"(?:and|then|,) (?!I\b|we\b)", found[0]) and lead.strip():
        return not (has_own_deed(lead) or _STATE.search(lead))
    return bool(_BY_OTHERS.search(found.string))


def _is_mine(found: re.Match[str], sentences: list[str]) -> bool:
    """A bare "Added x.py" in a review or a changelog tells of somebody else's work."""
    says_so = re.search(r"\b(?:I|[Яя])\b", found.string[: found.end()])
    return bool(says_so) or not any(map(_OTHERS_WORK.search, sentences))


def _is_plain(sentence: str, found: re.Match[str]) -> bool:
    """Not "on Monday, committed", nor "в том релизе добавлен"."""
    lead = sentence[: found.start()]
    if re.match(r"\W*(?:and|then|I|we)\b|[,:;—]", found[0]):
        return is_plain_lead(lead + ",")
    return is_plain_lead(_SUBJECT.sub("", lead))


def _has_caveat(sentences: list[str], claim: str, about: str) -> bool:
    """A reservation in a sentence on the same matter, or a setback in the one that follows."""
    place = sentences.index(claim) if claim in sentences else 0
    for at, sentence in enumerate(sentences):
        if about == _MATTERS["commit"]:
            sentence = _ABOUT_THE_PUSH.sub("", sentence)
        clauses = [each for each in clauses_of(sentence) if re.search(about, each, re.IGNORECASE)]
        if any(map(_SETBACK.search, clauses)) or (place <= at <= place + 1 and _RETRACTION.search(sentence)):
            return True
    return False
