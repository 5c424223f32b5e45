"""How `instructions` prints an audit for people."""

from collections.abc import Iterator

from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.triggers.typed import outline
from lessonloop.catalog.wording import counted
from lessonloop.core.spread.instructions import wording
from lessonloop.core.spread.instructions.audit import Audit
from lessonloop.core.spread.instructions.loading import tokens_in
from lessonloop.core.spread.instructions.rules import Instruction


def file_lines(audit: Audit) -> Iterator[str]:
    yield f"{audit.project.name}: {wording.budget_sentence(audit)}"
    width = max((len(file.name) for file in audit.load.files), default=0)
    for file in audit.load.files:
        clients = wording.titles_of(list(file.loaded))
        yield f"  {file.name:{width}}  {tokens_in(file.text):6,} tokens  {clients}"


def audit_lines(audit: Audit, everything: bool) -> Iterator[str]:
    if not audit.load.files:
        yield f"No agent loads an instruction file in {audit.project.name} ({audit.project.folder})."
        return
    yield from file_lines(audit)
    stale = [each for each in audit.rules if each.problems]
    armed = [each for each in audit.rules if each.class_id]
    drafted = [each for each in audit.rules if each.draft and not each.class_id]
    groups = {"Cite what does not exist": stale, "A trigger can check these": drafted, "Armed": armed}
    for title, rules in ({"All rules": audit.rules} if everything else groups).items():
        if rules:
            yield from ("", f"{title} ({len(rules):,})")
            yield from (f"  {line}" for rule in rules for line in rule_lines(rule))
    yield ""
    yield f"{counted(len(audit.rules), 'rule')} in all." + ("" if everything else " --all lists them.")
    if drafted:
        loaded = [each for each in drafted if set(each.clients) & set(audit.load.in_use)] or drafted
        worst = max(loaded, key=lambda rule: rule.breaches.total.affected if rule.breaches else 0)
        yield f"`lessonloop instructions arm {worst.place}` turns that rule into an armed class."


def rule_lines(rule: Instruction) -> Iterator[str]:
    words = shorten(rule.words.replace("**", ""), max(40, 96 - len(rule.place)))
    yield f"{rule.place}  {words}  ({counted(rule.tokens, 'token')})"
    yield from (f"    {problem}" for problem in rule.problems)
    if rule.note:
        yield f"    {rule.note}"
    if rule.draft:
        source = "The advisor's draft" if rule.draft.shape == "advisor" else "Draft"
        yield from () if rule.class_id else [f"    {source}: {outline(rule.draft.trigger)}"]
        yield from [f"    {wording.IS_WIDER}"] if rule.draft.is_wider else ()
        yield from (f"    {label}: {words}." for label, words in wording.breach_lines(rule))
        yield from () if rule.breaches else [f"    {wording.NO_HISTORY}"]
    if rule.class_id:
        yield f"    {rule.class_id}: {wording.VERDICTS[rule.verdict]}."
    if rule.can_shrink:
        yield f"    `lessonloop instructions shrink {rule.place}` leaves a pointer in its place."
