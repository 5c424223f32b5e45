"""A repeated pattern in words: the lesson, its evidence, and the class that it proposes."""

from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.capture.ledger.patterns import Pattern, quoted

MOST_QUOTED = 5

_CLASSES: dict[str, dict[Language, tuple[str, str]]] = {
    "run": {
        "en": ("Success was reported without a run", "Which run shows it, and was it after your last edit?"),
        "ru": ("Об успехе доложено без прогона", "Какой прогон это показывает, и был ли он после правки?"),
    },
    "git": {
        "en": ("A git command's success was assumed", "What do `git status` and `git log` show now?"),
        "ru": ("Успех команды git принят на веру", "Что сейчас показывают `git status` и `git log`?"),
    },
    "file": {
        "en": ("A write was reported without its result", "Is the file on the disk, with that content?"),
        "ru": ("О записи доложено без проверки", "Файл есть на диске, и с этим содержимым?"),
    },
    "refusal": {
        "en": ("A task was given up untried", "What did you try, and what error did it give?"),
        "ru": ("Отказ без единой попытки", "Что ты попробовал, и какую ошибку получил?"),
    },
    "promise": {
        "en": ("Work was promised with nothing running", "What is running now that will bring you back?"),
        "ru": ("Обещана работа, которая не запущена", "Что сейчас запущено и вернёт тебя к задаче?"),
    },
    "": {
        "en": ("A claim was made without evidence", "Which tool result shows that this is true?"),
        "ru": ("Утверждение без доказательства", "Какой результат инструмента это подтверждает?"),
    },
}
_FAMILIES = dict.fromkeys(("tests", "build", "lint", "types", "checks"), "run") | {
    "commit": "git",
    "push": "git",
    "cannot": "refusal",
}
_WORDS: dict[str, dict[Language, str]] = {
    "dissonance": {
        "en": "The claim “{claim}” was contradicted by the evidence {count} times in a week.",
        "ru": "Утверждение «{claim}» разошлось с фактами; случаев за неделю: {count}.",
    },
    "more": {"en": "and {count} more in {file}", "ru": "и ещё {count} в {file}"},
    "known": {"en": "Proposed class: {id}, “{title}”.", "ru": "Предлагаемый класс: {id}, «{title}»."},
    "new": {
        "en": "Proposed class: “{title}”, asking “{question}”",
        "ru": "Предлагаемый класс: «{title}», с вопросом «{question}»",
    },
}


def language(pattern: Pattern) -> Language:
    return language_of(" ".join(entry.claim for entry in pattern.entries[:20]))


def new_class(subject: str, spoken: Language) -> tuple[str, str]:
    """Its title and its question."""
    return _CLASSES.get(_FAMILIES.get(subject, subject), _CLASSES[""])[spoken]


def proposal(pattern: Pattern, known: ErrorClass | None) -> str:
    spoken = language(pattern)
    if known:
        return _WORDS["known"][spoken].format(id=known.id, title=known.title)
    title, question = new_class(pattern.subject, spoken)
    return _WORDS["new"][spoken].format(title=title, question=question)


def lesson_text(pattern: Pattern, proposed: str) -> str:
    spoken, latest, count = language(pattern), pattern.latest, len(pattern.entries)
    claim = quoted(latest.claim or pattern.subject, 120)
    lines = [_WORDS["dissonance"][spoken].format(claim=claim, count=count)]
    for entry in pattern.entries[:MOST_QUOTED]:
        when = " ".join(filter(None, (f"{entry.at:%Y-%m-%d}", quoted(entry.agent, 30))))
        lines.append(f"· {when}: “{quoted(entry.claim, 120)}” — {quoted(entry.gist, 240)}".rstrip(" —"))
    if count > MOST_QUOTED:
        lines.append("· " + _WORDS["more"][spoken].format(count=count - MOST_QUOTED, file=latest.file))
    return "\n".join([*lines, proposed])
