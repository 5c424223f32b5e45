"""Whether an answer may hold a claim at all. Runs on every stop, so it imports nothing."""

_CUES = {
    # A topic needs a word from each of its groups.
    "runs": (
        "test spec suite jest mocha tox check lint ruff flake clippy biome rubocop mypy pyright tsc vet type "
        "buil compil e2e pass green тест прогон провер линт тип сбор собир собра билд компил зел прошли",
        "pass green succe clean ok happy fail error issue problem compil builds exit verified validated "
        "✅ ✓ ✔ прош проход пройд зел успе чист ок ошиб замечан паден руга собир собра компил поряд",
    ),
    "git": ("commit push комми пуш отправ залил",),
    "files": ("creat wrote writ saved updat generat added созда запис сохран напис обнов сгенер добав", "."),
    "excuses": (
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
