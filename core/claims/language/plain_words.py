"""Good news that is told in the words of bad news, put plainly: "no lint errors" is "lint ✓"."""

import re
from functools import lru_cache

from lessonloop.core.claims.language.subjects import kind_of

_EN = r"(?:fail(?:ures?|ed|ing)|errors?|warnings?|issues?|problems?|violations?|complaints?|findings)"
_RU = r"(?:ошиб|замечани|предупреждени|падени|упавш|упало|падающ|провал|проблем|нарушени|сбо[ея])\w*"
_NOT_FOUND = r"не (?:наш[её]л|наход|найд|выяв|обнаруж|выда|показ|остал)\w*"
_ABSENCES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:no|zero|0) (?:more )?fail(?:ing|ed) (?P<of>tests)(?: remain| left)?",
        r"\b(?:none of the|no|not a single) (?P<of>tests?) (?:are |is )?fail(?:s|ed|ing)?\b",
        r"\b(?:(?:with )?(?:no|zero|0)|without(?: any| a single)?) (?:more |remaining )?"
        rf"(?P<of>(?:[\w-]+ ){{0,2}}?){_EN}(?: (?:or|and) {_EN})?(?: found| remain\w*| left| reported)?\b",
        r"\b(?:no longer|nothing) (?:fail|complain|br[eo])\w*|\b(?:fail\w+|errors|упало|ошибок): 0\b(?P<of>)",
        r"\bни один (?P<of>тест) (?:больше )?не (?:упал|падает)",
        rf"\b(?:нет|0) (?:упавших|падающих) (?P<of>тестов)|\b(?:без|нет|0|{_NOT_FOUND})"
        rf"(?: единой| единого| ни одно\w+)? {_RU}(?: и {_RU})?",
        rf"\b{_RU}(?: и {_RU})?(?: у| в| при)?(?P<of>(?: \w+){{0,2}}?)(?: больше)? (?:нет|{_NOT_FOUND})\b",
        r"\b(?:больше )?не (?:падают|падает|ругается)\b(?P<of>)",
    )
]
_TOPICS = {
    "test": "tests",
    "тест": "тесты",
    **dict.fromkeys(("type", "typing", "typescript", "типизации"), "types"),
    **dict.fromkeys(("compile", "compiler", "компиляции", "сборке"), "build"),
}
_IDIOMS = re.compile(
    r"(?<=works|.work|.pass|asses|assed|ssing) as (?:expected|intended)|,? (?:with )?(?:and )?no regressions"
    r"|\b(?:previously|formerly)[ -](?:failing|broken|red) |\b(?:ранее |раньше )?(?:падавш|упавш)(?:ий|ие) "
    r"(?=тест\w* теперь)|,? (?:регрессий нет|без регрессий)| как (?:и )?ожидалось(?=[,.] (?!но))",
    re.IGNORECASE,
)
_TICKED = re.compile(r"^[✅✓✔] ?([\w `-]{1,30})$")


@lru_cache(4096)
def put_plainly(sentence: str) -> str:
    sentence = _IDIOMS.sub("", _TICKED.sub(r"\1 ✓", sentence))
    sentence = re.sub(r"(?<=\w) ✅ (?=[A-ZА-Я][a-zа-я])", " ✓, ", sentence)
    for absence in _ABSENCES:
        sentence = absence.sub(_as_success, sentence)
    return sentence


def _as_success(absence: re.Match[str]) -> str:
    """Not "no new errors", which leaves the old ones."""
    about = [_TOPICS.get(word, word) for word in (absence["of"] or "").lower().split()]
    return " ".join([*about, "✓"]) if all(map(kind_of, about)) else absence[0]
