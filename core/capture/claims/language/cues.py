"""Whether an answer may hold a claim at all. Runs on every stop, so it imports nothing."""

_CUES = {
    "runs": (
        "test spec suite jest mocha tox check lint ruff flake8 clippy mypy pyright tsc vet type buil compil "
        "pass green тест прогон провер линт тип тайп сбор собир собра билд компил зел",
        "pass green succe clean ok happy fine good fail error issue warning problem violation complain "
        "finding nothing ничего working compiles builds works through exit ✅ ✓ ✔ 🟢 / из штатно прош проход "
        "пройд зел успе чист ок "
        "ошиб замечан руга собир собра компил пад упа поряд доволен молчит проблем нарушен предупрежд",
    ),
    "git": ("commit push комми пуш зафиксир отправ залил origin github gitlab",),
    "files": (
        "creat wrote writ saved added updat generat put documented созда запис сохран напис добав обнов "
        "сгенер "
        "готов",
        ".",
    ),
    "words": (
        "can't cannot can’t able abilit way access 'll ’ll will могу доступ возможност вернус сообщу отпишу "
        "знать напишу доложу пришлю",
    ),
}


def topics_in(answer: str) -> list[str]:
    lowered = answer.lower()
    return [
        topic
        for topic, groups in _CUES.items()
        if all(any(cue in lowered for cue in group.split()) for group in groups)
    ]
