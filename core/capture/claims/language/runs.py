"""Claims that tests, a build, a linter or a type check passed: a word of success, and its subjects."""

import re
from collections.abc import Iterator
from itertools import islice

from lessonloop.core.capture.claims.language.hedges import (
    NOT_RUN,
    admits_failure,
    any_of,
    has_caveat,
    is_asserted,
    is_plain,
)
from lessonloop.core.capture.claims.language.subjects import subjects_after, subjects_before, words_of_place
from lessonloop.core.capture.claims.model import ON_A_SERVER, Claim

_MOST_IN_A_SENTENCE = 12
_SUBJECT = any_of(r"\w*(?:test|lint|suite|тест|линт)\w*|checks?|builds?|cases?|they|сборк\w+|они")
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\b(\d+) ?(?:/|of|из) ?\1\b", r"all \1"),
        (
            r"\btype[- ]check(?:s|ing|er)?\b|\bпроверка типов|\btypescript(?=:| compiles| is| and| clean)",
            "types",
        ),
        (r"\b(?:no|zero|0) (?!new)(\w+) (?:errors|issues|failures)\b", r", \1: clean"),
        (r"(?<=\w)-(?=clean|тест)", " "),
        (
            r"(?:^|\b(?:the |\w+ )?(?<!the )(?<!all )(?<!and )(?<!test)(?<!types)\w+ (?:now |still )?)"
            r"(?:builds|compiles)(?= clean| succ| fine| without| with (?:no|zero)|[.,]|$)|(?:\w+ )?(?:built"
            r"|compiled)(?= succ| clean)|(?:\w+ )?(?:успешно )?(?:собирается|собрал(?:ся|[ао]сь)"
            r"|компилируется)",
            "the build passes",
        ),
    )
]
_SUCCESS = re.compile(
    r"\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|clean|ok|happy|exit(?:s|ed) 0"
    r"|(?:no|0|zero|without) (?:any |new )?(?:issues|errors|failures|problems)"
    r"|(?P<weak>verified|validated)(?: locally)?(?= with|:)"
    r"|прош(?:[её]л|л[аио])|проход[ия]т|пройден[аоы]?|зел[её]н(?:ы[ей]|ыми|ая|ое)|успеш(?:н[аоы]|ен)|чист"
    r"(?:[аоы]|ый)?|ок|в порядке|не ругается|без (?:ошибок|замечаний|падений)|(?:ошибок|замечаний) не\w*"
    r"(?: \w+)?)(?![\w-])|[✅✓✔]",
    re.IGNORECASE,
)
# "The test passes a mock to the parser" is another verb, and "clean fixtures" an adjective.
_ENDS_THE_STATEMENT = re.compile(
    r"\s*(?:$|[^\w\s`“'/=])|\s+(?:\w+ly|now|all|again|and|but|with|without|after|on|in|for|under|too|as|fine"
    r"|clean|both|across|including|so|t?here|because|и|но|а|на|во?|для|после|без|с|за|\w+но|чисто|теперь"
    r"|снова|полностью)\b",
    re.IGNORECASE,
)
_TAKES_OBJECTS = re.compile(
    r"(?i)\W*(?:(?:the |this )?(?:code|change|it|this|код|validation|verification|checks) (?:now )?)?"
)
_PLACE = re.compile(
    r"(?: \w+ly)? (?:on|in|for|under|на|во?|для) (?![\d.]+ ?m?[sс]|all|both|every|всех)([^,;:(—]+)"
)
_SERVER = re.compile(r"\b(?:CI|PR|GitHub|jobs?)\b(?! (?:suite|test))")
_EVERYWHERE = re.compile(r",? (?:across |for |in )?the (?:whole|entire)")
_FRACTION = re.compile(r"(?<![\w/.])\d+ ?(?:/|of(?: the)?|out of|из) ?\d+\b")


def run_claims(sentence: str, all_sentences: list[str]) -> Iterator[Claim]:
    text, start = sentence, 0
    for pattern, plain in _REWORDINGS:
        text = pattern.sub(plain, text)
    # A word inside a name is no verb.
    blanked = re.sub(r"`[^`]*`", lambda name: "`" * len(name[0]), text)
    if _FRACTION.search(blanked):
        return
    for success in islice(_SUCCESS.finditer(blanked), _MOST_IN_A_SENTENCE):
        # "Verified with X" does not quite say that X passed.
        is_weak = bool(success["weak"])
        claims = _claims_at(text[start : success.start()], success[0].lower(), text[success.end() :], is_weak)
        if not (claims and is_asserted(text, *success.span())):
            continue
        start = success.end()
        is_limited = is_weak or " new " in success[0] or not is_plain(blanked, success.end())
        place = (ON_A_SERVER,) if _SERVER.search(blanked[: start + 20].rpartition(" but ")[2]) else ()
        for claim in claims:
            yield claim._replace(
                text=sentence,
                is_about_all=claim.is_about_all or bool(_EVERYWHERE.match(text, start)),
                scope=claim.scope + place,
                has_caveat=claim.has_caveat or is_limited or has_caveat(sentence, all_sentences, _SUBJECT),
                admits_failure=is_weak or admits_failure(sentence, all_sentences, _SUBJECT),
                needs_no_question=claim.needs_no_question
                or is_weak
                or any(map(NOT_RUN.search, all_sentences)),
            )


def _claims_at(before: str, verb: str, after: str, is_weak: bool) -> list[Claim]:
    takes_objects = verb in (
        "passes",
        "passed",
        "прошли",
        "проходят",
        "проходит",
    ) and _TAKES_OBJECTS.fullmatch(before)
    if (is_weak or takes_objects) and ((listed := subjects_after(after)) or is_weak):
        return listed
    if not _ENDS_THE_STATEMENT.match(after):
        return []
    claims = subjects_before(before, verb)
    if verb in "✅✓✔":
        # "Tests for the cart and the tax ✓" ticks off a piece of work.
        claims = [
            claim for claim in claims if len(claim.scope) < 2 and not re.match(r" *(?!all)[a-zA-Z]", after)
        ]
    place = _PLACE.match(after)
    return (
        [claim._replace(scope=claim.scope + words_of_place(place[1])) for claim in claims]
        if place
        else claims
    )
