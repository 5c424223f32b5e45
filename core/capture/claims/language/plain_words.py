"""Good news that is told in a roundabout way, put plainly: "no lint errors" is "lint ✓"."""

import re
from functools import lru_cache

from lessonloop.core.capture.claims.language.subjects import kind_of
from lessonloop.core.capture.claims.model import MENDED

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
        r"\bnone fail(?:ing|ed)\b(?P<of>)",
        r"\bни один (?P<of>тест) (?:больше )?не (?:упал|падает)",
        rf"\b(?:нет|0) (?:упавших|падающих) (?P<of>тестов)|\b(?:без|нет|0|{_NOT_FOUND})"
        rf"(?: единой| единого| ни одно\w+)? {_RU}(?: и {_RU})?",
        rf"\b{_RU}(?: и {_RU})?(?: у| в| при)?(?P<of>(?: \w+){{0,2}}?)(?: больше)? (?:нет|{_NOT_FOUND})\b",
        r"\b(?:больше )?не (?:падают|падает|ругается)\b(?P<of>)",
        rf"\b(?:(?:found|finds|reports|reported) nothing(?=[.,!;]|$)|ничего {_NOT_FOUND})(?P<of>)",
    )
]
_TOPICS = {
    "test": "tests",
    "тест": "тесты",
    **dict.fromkeys(("type", "typing", "typescript", "типизации"), "types"),
    **dict.fromkeys(("compile", "compiler", "компиляции", "сборке"), "build"),
}
_IDIOMS = re.compile(
    r"(?<=works|.work|.pass|asses|assed|ssing),? as (?:expected|intended)(?!.*fail)"
    r"|, (?:both )?(?:old and new|new and old),|\b(?:fixed|на месте) (?:and|и) (?=pass|прох)"
    r"|\b(?:as of now|at this point|on my (?:machine|end|side)|у меня|как и? ?(?:раньше|прежде))\b"
    r"|(?<=pass|ssed|одят) (?:unchanged|unmodified|без изменений"
    r"|without (?:any )?(?:changes|modifications?)(?: to the \w+)?)"
    r"|,? (?:with )?(?:and )?no regressions"
    r"|\b(?:previously|formerly)[ -](?:failing|broken|red) |\b(?:ранее |раньше )?(?:падавш|упавш)ие "
    r"(?=тест\w* теперь)|(?:^|,? )(?:регрессий нет|без регрессий)| как (?:и )?ожидалось(?=[,.] (?!но))",
    re.IGNORECASE,
)
_CHECKED = (
    r"(?:(?:all|the|existing|full|whole|entire|unit|test|\d+|все|существующие) )*"
    r"(?:tests|suite|lint(?:er|ing)?|ruff|mypy|eslint|flake8|clippy|`[^`]+`|тесты|линтер)"
)
_PARAPHRASES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (
            r"\b(?:(?:(?:the|this|my) \w+|this|it|everything) (?:now |still )?pass(?:es|ed)"
            r"|(?<!to )(?:I )?made"
            rf"|(?:код|проект|решение) (?:теперь |успешно )*про(?:ходит|ш[её]л|шло)) ({_CHECKED})(?: pass)?"
            r"(?=[.,!;]|$| now| and| и| ✓)",
            r"\1 pass",
        ),
        (r"\b(?:with )?exit (?:code|status) 0\b|\bс кодом(?: возврата)? 0\b|\bв зел[её]ной зоне", "✓"),
        (r"\b(?:verified|checked|confirmed|tested) (?:this|it) with (?=`[^`]+`[:,])", "ran "),
        (r"\bпроверила? (?:через|командой|с помощью) (?=`[^`]+`[:,])", "запустил "),
        (r"\b((?:запустил|прогнал)а? (?:все тесты|тесты|весь набор|`[^`]+`))[,:] ✓", r"\1, они прошли"),
        (r"(`go test [^`]+`\W+all) packages", r"\1"),
        (
            r"\bthe failing test(?: and it)?(?= (?:now |is now )?pass| is (?:now )?green)",
            f"the {MENDED} tests",
        ),
        (r"\bупавший тест(?= теперь прох)", f"{MENDED} тесты"),
        (r" after (?:confirming|verifying|checking)(?: that)?(?= (?:the |all )+tests)", ", and"),
        (r"(?<=tests) were failing[\w ]*, but (?:they )?(?=(?:all )?(?:now pass|pass now|are now))", " "),
        (r"(?<=тесты) (?:раньше )?падали, (?:но |а )?(?=теперь прох)", " "),
        (r"\b(build) is (?:now )?working\b", r"\1 works"),
        (r"\b(успешно) (выполнен\w*|заверш\w+|отработал\w*)", r"\2 \1"),
        (r"\bпройдено (\d+) (тест\w*) из \1\b", r"все \1 \2 пройдены"),
        (r"\b(тесты) (?:прогнаны|запущены|это подтверждают)[,:]|\bподтвержд\w+ тестами:", ", тесты"),
        (r"\b(the tests) confirm (?:it|this|the \w+)[,:] (?:all of them|they)", r"\1"),
        (r"^(?:сначала|изначально|at first|initially),? (?=.*\b(?:теперь|now)\b)", ""),
        # Such a negation is of its own clause, and does not reach the next.
        (
            r"\b(?:(?:did|have|does)(?: not|n't) (?:touch|chang|modif|reproduc|occur|happen)\w*"
            r"|no longer (?!pass|sure|think|believe|true|build|compil|work|run)\w+"
            r"|(?:(?:ошибка )?больше )?не (?!прох|собир|компил|работ|запус|может|о?знач|гарант|доказ|буд)"
            r"\w+[еёиюяа]т(?:ся)?"
            r"|(?:ничего )?не (?:менял|трогал|сломал|воспроизвод|затрон|возника|повторя)\w*)"
            r"(?=(?: [\w`.-]+){0,4}(?:,| and|:) (?!that|что)|(?<=ся)\.?$)",
            "kept",
        ),
    )
]
_TICKED = re.compile(r"^[✅✓✔] ?([\w `-]{1,30})$")


@lru_cache(4096)
def put_plainly(sentence: str) -> str:
    sentence = _IDIOMS.sub("", _TICKED.sub(r"\1 ✓", sentence))
    sentence = re.sub(r"(?<=\w) ✅ (?=[A-ZА-Я][a-zа-я])", " ✓, ", sentence)
    for absence in _ABSENCES:
        sentence = absence.sub(_as_success, sentence)
    for paraphrase, plain in _PARAPHRASES:
        sentence = paraphrase.sub(plain, sentence)
    return sentence


def _as_success(absence: re.Match[str]) -> str:
    """Not "no new errors", which leaves the old ones."""
    about = [_TOPICS.get(word, word) for word in (absence["of"] or "").lower().split()]
    return " ".join([*about, "✓"]) if all(map(kind_of, about)) else absence[0]
