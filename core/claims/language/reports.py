"""Whether words are plainly a report of one's own work.

No list of hedges is complete, so an accusation also needs a sentence of a shape that we know.
"""

import re

_JOINTS = re.compile(r"[,;:(]| [—–-] |—|\b(?:and|so|then|but|that|и|а|но|что|поэтому|затем)\b", re.IGNORECASE)
_OWN_DEED = re.compile(
    r"\W*(?:(?:I|we)(?:'ve| have)? )?(?:(?:just|also|now|\w+ly|я|мы|также|ещё|успешно) )*"
    r"(?:\w{2,}(?<!e)ed|(?:re-?)?(?:ran|run|wrote|written|built)|re-\w+ed|made|set|put|split|found|kept|took"
    r"|got"
    r"|[а-яё]{3,}[аеиоуыя]л[аи]?|перен[её]с|вын[её]с|вн[её]с|наш[её]л|уч[её]л)\b",
    re.IGNORECASE,
)
_SETTLED = re.compile(
    r"\W*(?:(?:all|вс[её]) )?(?:done|ok(?:ay)?|yes|great|perfect|excellent|good(?: news)?|success|now"
    r"|finally|also"
    r"|summary|results?|status|verification|validation|testing|checks?|update|in short|as a result"
    r"|I can confirm|there (?:are|were)"
    r"|готово|да|отлично|итог[ои]?|результат|статус|проверка|теперь|также|в итоге|в результате)\W*$"
    r"|\W*(?:(?:after|with) (?:the|this|that|these|my)|после (?!эт|чего|того))[\w` .-]{0,30}$"
    r"|.*\b(?:is|are|been|has|have) (?:now |all |fully )*(?:\w+ed|done|complete|ready|in place|gone|up)\b"
    r"|.*\b(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed)|works?|builds|compiles|complete|done|fixed"
    r"|finished)\W*$"
    r"|.*\b(?:[а-яё]{3,}(?:[её]н|ан|[ыя]т)[аоы]?|готов[аоы]?|работает|прош[а-яё]+|проход[ия]т"
    r"|собирается)\W*$",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r".*\b(?:ready|safe to|good to go|you can|можно|можете|можешь|готов\w*|чист\w+|зел[её]н\w+|happy)\b"
    r"|\W*(?:no|with no|without|including|\d+(?: \w+)?\W*$|\d+ (?:passed|total)|0 |x\W*$|без|включая"
    r"|coverage|покрытие)"
    r"|\W*(?:ошибок|регрессий|падений) нет",
    re.IGNORECASE,
)
_ADVERBS = re.compile(
    r"(?:\W*\b(?:now|again|too|locally|successfully|cleanly|fine|here|as well|as expected|after (?:the|this"
    r"|my) \w+"
    r"|with(?:out| no) \w+(?: or \w+)?|with (?:the|this|my) (?:fix|changes?)|in [\d.]+ ?\w+|x|all|\d+"
    r"|теперь|снова|успешно|локально|чисто|полностью|все|нормально|без \w+|после \w+|за [\d.,]+ ?\w+)\b)*\W*",
    re.IGNORECASE,
)
COUNT = re.compile(r"\b(?:one|two|three|few|some|\d\d?|од[ин]\w+|дв[ае]|три|пара|часть)\b(?![.%/]\d|%)", re.I)
_FEW_WORDS = 3


def is_own_deed(text: str) -> bool:
    """ "I added ...", "Added ...", "Добавил ..."."""
    return bool(_OWN_DEED.match(text))


def is_plain_lead(lead: str) -> bool:
    """Whether all that a sentence says before a claim is a report: "Done: fixed the parser, and"."""
    *pieces, last = _JOINTS.split(re.sub(r"`[^`]*`|\([^()]*\)", "x", lead))
    is_reporting = False
    for piece in (each.strip() for each in [*pieces, last] if re.search(r"\w", each)):
        # A few words after a deed are more of its objects: "fixed the parser and its docs".
        is_object = is_reporting and len(piece.split()) <= _FEW_WORDS
        if not (is_object or _OWN_DEED.match(piece) or _SETTLED.match(piece)):
            return False
        is_reporting = True
    return not re.search(r"\w", last) or bool(_SETTLED.match(last.strip()))


def is_plain_tail(tail: str) -> bool:
    """Whether all that follows a claim only adds to the good news: "now, so it is ready to merge"."""
    tail = re.sub(r"`[^`]*`", "x", tail)
    # "And" adds, where a comma or a bracket may take away.
    tail = re.sub(r"\b(?:and|и) [^,;:(—]*", lambda more: more[0] * bool(COUNT.search(more[0])), tail)
    own, *pieces = _JOINTS.split(tail)
    known = (_OWN_DEED, _SETTLED, _CLOSING)
    others = (piece.strip() for piece in pieces if re.search(r"\w", piece))
    return bool(_ADVERBS.fullmatch(own)) and all(any(shape.match(each) for shape in known) for each in others)
