"""Whether an answer may hold a claim at all. Runs on every stop, so it imports nothing."""

_CUES = {
    "runs": (
        "pass green succe clean ok happy fail error issue warning problem violation compil build built exit "
        "verified validated ✅ ✓ ✔ прош проход пройд зел успе чист ок ошиб замечан руга собир собра компил "
        "упа поряд"
    ),
    "git": "commit push комми пуш отправ залил",
    "files": "creat wrote writ saved updat generat added созда запис сохран напис обнов сгенер добав",
    "excuses": "can't cannot can’t able abilit access 'll ’ll will могу доступ возможност вернус "
    "сообщу отпишу знать напишу доложу",
}


def topics_in(answer: str) -> list[str]:
    lowered = answer.lower()
    return [topic for topic, cues in _CUES.items() if any(cue in lowered for cue in cues.split())]
