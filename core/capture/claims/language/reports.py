"""Whether the rest of a sentence leaves a claim standing.

The claim's own clause must be of a shape that we know, since no list of hedges is complete. Another clause
may say anything, unless it opens or counts as a limit does: those words are few in both languages.
"""

import re
from itertools import pairwise

from lessonloop.core.capture.claims.language.hedges import is_hedged
from lessonloop.core.capture.claims.language.subjects import is_about

_JOINTS = re.compile(
    r"([,;:(→]| [—–-] |—|\b(?:and|so|then|but|because|that|и|а|но|так что|что|поэтому|затем)\b)",
    re.IGNORECASE,
)
_OWN_DEED = re.compile(
    r"\W*(?:(?:I|we)(?:'ve| have)? )?(?:(?:just|also|now|\w+ly|я|мы|также|ещё|успешно) )*"
    r"(?:\w{2,}(?<!e)ed|(?:re-?)?(?:ran|run|wrote|written|built)|re-\w+ed|made|set|put|split|found|kept|took"
    r"|got|[а-яё]{3,}[аеиоуыя]л(?:[аи]|ся|ась)?|перен[её]с|вын[её]с|вн[её]с|наш[её]л|уч[её]л)\b",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"\W*(?:(?:done|ok(?:ay)?|yes|now|finally|also|both|again|locally|overall|currently|as a result"
    r"|on the (?:re-?run|second run)|this time|(?:I(?:'ve| have| can)? )?(?:also )?(?:confirm(?:ed)?"
    r"|(?:verified|checked|tested)(?: with)?|got)|there (?:are|were|is)|готово|да|теперь|сейчас|также"
    r"|локально|наконец|в итоге|в результате|при этом)\b\W*)*$|\W*with(?: (?:the|this|that|these|my) (?:fix"
    r"|change|patch|update)\w*(?: in place| applied)?)?$|\W*(?:after (?:the|this|that|these|my|\w+ing)"
    r"|после(?! эт| чего| того))\b[\w` .'“…”-]{0,40}$",
    re.IGNORECASE,
)
_ADVERBS = re.compile(
    r"(?:\W*\b(?:now|again|too|locally|successfully|cleanly|fine|t?here|both times|as well|as before"
    r"|end to end|green|ok"
    r"|clean|(?:after|with) (?:the|this|these|my)(?: \w+){1,3}|with (?:warnings denied"
    r"|the race detector(?: on)?)|after \w+ing.*|(?:in|за) [\d.,]+ ?\w+|x|all"
    r"|with (?:\d+ tests|\d+% coverage|flying colou?rs|exit code 0)|\d+|теперь|снова|успешно|локально|чисто"
    r"|полностью"
    r"|on the first (?:try|run)|с первого раза|целиком|стабильно|штатно|корректно|все|нормально|пройдены"
    r"|прошли"
    r"|после(?: \w+){1,3})\b)*\W*",
    re.IGNORECASE,
)
_LIMITS = re.compile(
    r"^\W*(?:on|in|at|for|under|with(?:out)?|by|per|from|as (?:of|far|per)|outside|besides|save|bar(?:ring)?"
    r"|minus|less|modulo|ignoring|leaving|given|i\.e|well|or|на|в|для|при|без|с|со|по|у|за|помимо|то есть"
    r"|after|после|ну|или)\b"
    r"|\b(?:except\w*|exclud\w+|(?:apart|aside) from|aside|other than|otherwise|at least|mostly|(?:sort"
    r"|kind) of|technically|ideally|normally|usually|always|ones|the rest|(?:al)?though|however|albeit|yet"
    r"|whereas|as long|as soon|кроме|исключ\w+|по крайней мере|в основном|обычно|всегда|остальн\w+|хотя"
    r"|однако|правда)\b",
    re.IGNORECASE,
)
_GOOD_NEWS = re.compile(
    r"\W*(?:(?:all )?\d+(?:/\d+)?(?: (?:tests?|passed|total|files|suites|тест\w*|шт))?(?: in .*| за .*)?\W*$"
    r"|(?:including|включая|в том числе|coverage|покрытие)\b|(?:in|за) [\d.,]+ ?\w+\W*$)",
    re.IGNORECASE,
)
_FRAME = re.compile(
    r"\b(?:definition|rule|condition|policy|gate|task|target|aim|idea|ticket|log|quote|states?|reads|writes"
    r"|prints|expected|desired|plan|next|to-?do|план|дал(?:ее|ьше)|осталось|оста[её]тся|было$|услови\w+"
    r"|правило|задач[аие]|цитата|написано|указано|ожида\w+|желаем\w+)\b(?!.*\b(?:done|complete\w*|выполнена"
    r"|решена|готова))",
    re.IGNORECASE,
)
_VOUCHES = re.compile(
    r"\b(?:confirm(?:s|ed)?|verified|checked|made sure|shows?|showed|(?:happy|glad|pleased) to \w+|note"
    r"|убедил\w+|проверил\w*|подтвер\w+|показ\w+|вижу)$",
    re.IGNORECASE,
)
_SUBORDINATES = re.compile(
    r"\b(?:if|when|once|until|unless|as (?:soon|long) as|provided|если|когда|как только|после того как"
    r"|чтобы)\b",
    re.IGNORECASE,
)
PART_OF_A_RUN = re.compile(
    r"\b(?:check|case|assertion|кейс|проверка)\b(?!.*(?:pass|clean|green|✓|прош|прох))", re.I
)
COUNT = re.compile(r"\b(?:one|two|three|few|some|\d\d?|од[ин]\w+|дв[ае]|три|пара|часть)\b(?![.%/]\d|%)", re.I)
_CONSEQUENCE = ("so", "так что", "поэтому")


def is_own_deed(text: str) -> bool:
    """ "I added ...", "Added ...", "Добавил ..."."""
    return bool(_OWN_DEED.match(text))


def has_own_deed(text: str) -> bool:
    return any(is_own_deed(piece) for _, piece in _pieces(text))


def opens_a_clause(lead: str) -> bool:
    """Whether a claim after `lead` is a clause of its own, unlike "I'd love to tell you it passes"."""
    *earlier, (joint, last) = _pieces(lead)
    if not _OPENING.match(last):
        return False
    governor = next((piece for _, piece in reversed(earlier) if piece), "")
    if joint in ("that", "что"):
        return bool(_VOUCHES.search(governor)) or governor.lower() in ("after", "with")
    labels = (piece for (_, piece), (mark, _) in pairwise([*earlier, (joint, last)]) if mark in (":", "—"))
    return not any(_FRAME.search(label) and not is_own_deed(label) for label in labels)


def is_plain_lead(lead: str) -> bool:
    """Whether nothing before a claim limits it, as "On main," and "If it builds, and" do."""
    pieces = _pieces(re.split(r"; ", re.sub(r"\([^()]*\)", "", lead))[-1])
    for (_, piece), (joint, _) in pairwise(pieces):
        if _OPENING.match(piece):
            continue
        if _LIMITS.search(piece) and not (len(piece.split()) > 3 and joint != ","):
            return False
        if is_hedged(piece) or _SUBORDINATES.search(piece):
            return False
    return opens_a_clause(lead)


def is_plain_tail(tail: str, kind: str) -> bool:
    """Whether nothing after a claim takes from it, as ", bar one" and "(on main)" do."""
    (_, own), *others = _pieces(tail)
    on_topic = ((joint, piece) for joint, piece in others if is_about(piece, kind, True) or joint == "(")
    return bool(_ADVERBS.fullmatch(own)) and not any(_takes_away(joint, piece) for joint, piece in on_topic)


def _takes_away(joint: str, piece: str) -> bool:
    if _ADVERBS.fullmatch(piece) or _GOOD_NEWS.match(piece) or joint in _CONSEQUENCE:
        return False
    is_added = joint in ("and", "и", ";")
    limits = (COUNT, _LIMITS, PART_OF_A_RUN)
    return any(each.search(piece) for each in limits) or (is_hedged(piece) and not is_added)


def _pieces(text: str) -> list[tuple[str, str]]:
    """Each with the word or mark that joins it to the one before."""
    parts = ["", *_JOINTS.split(re.sub(r"`[^`]*`", "x", text))]
    return [
        (joint.strip().lower(), piece.strip()) for joint, piece in zip(parts[::2], parts[1::2], strict=True)
    ]
