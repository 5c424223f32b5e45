"""From the digests of past conversations to ranked findings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache

from lessonloop.catalog.language import Language
from lessonloop.catalog.triggers.text import digest as short_hash
from lessonloop.core.capture.scan.mining.digest import Digest
from lessonloop.core.capture.scan.mining.fixes import Fix, fix_in, fix_of
from lessonloop.core.capture.scan.mining.grouping import Grouper
from lessonloop.core.capture.scan.mining.groups import Case, Group
from lessonloop.core.capture.scan.mining.history import History, is_named
from lessonloop.core.capture.scan.mining.naming import typical_case
from lessonloop.core.capture.scan.mining.paths import shown
from lessonloop.core.capture.scan.mining.predictors import common_head
from lessonloop.core.capture.scan.mining.ranking import cost_of, is_no_longer_seen, score_of, weight_of
from lessonloop.core.capture.scan.mining.recovery import likeness
from lessonloop.core.capture.scan.mining.refusals import refusal_groups
from lessonloop.core.capture.scan.mining.sentences import sentences_of
from lessonloop.core.capture.scan.mining.sources import (
    Edit,
    InstructionText,
    Line,
    citing_lines,
    source_of_command,
    source_of_path,
)
from lessonloop.core.capture.scan.mining.symptoms import draft_symptom
from lessonloop.core.capture.scan.mining.trials import Trials
from lessonloop.core.capture.scan.mining.triggers import draft_trigger
from lessonloop.core.clients.past.commands import Command
from lessonloop.core.store.findings import Example, Finding, Occurrence, Source

_EXAMPLES = 3
_LONG_LINE = 160
_REASONS = 5
_ID_LENGTH = 8
_FOR_EACH_FURTHER_RULE = 0.75


def find_mistakes(
    digests: Iterable[Digest],
    instructions: Mapping[str, Sequence[InstructionText]] | None = None,
    earlier: Sequence[Finding] = (),
    language: Language = "en",
) -> list[Finding]:
    """The costliest first. `instructions` has each project's files. `earlier` is from the last scan."""
    history = History(digests)
    trials = Trials(history)
    groups = [*Grouper(history, trials).groups(), *refusal_groups(history, trials)]
    describer = _Describer(history, trials, instructions or {}, language)
    findings = []
    rules: Counter[str] = Counter()
    for group in groups:
        finding = describer.finding(group)
        if group.cause == "rule":
            # One habit, such as linting sooner, cures several rules. They should not crowd out all else.
            finding.score *= _FOR_EACH_FURTHER_RULE ** rules[finding.project]
            rules[finding.project] += 1
        finding.score = round(finding.score, 2)
        findings.append(finding)
    _keep_ids(findings, earlier)
    return sorted(findings, key=lambda each: (-each.score, each.id))


class _Describer:
    def __init__(
        self,
        history: History,
        trials: Trials,
        instructions: Mapping[str, Sequence[InstructionText]],
        language: Language,
    ) -> None:
        self._history = history
        self._trials = trials
        self._language = language
        self._instructions = instructions
        self._lines_on_disk = cache(self._read_lines)

    def finding(self, group: Group) -> Finding:
        fix = fix_of(group)
        source = self._source(group, fix)
        trigger = draft_trigger(group, fix, self._history, self._trials)
        sentences = sentences_of(group, fix, source, self._language)
        if trigger and sentences.hint:
            trigger["hint"] = sentences.hint
        cost, no_longer_seen = cost_of(group), is_no_longer_seen(group, self._history)
        score = score_of(group, cost, no_longer_seen) * weight_of(group, fix, source)
        reasons = [case.error for case in reversed(group.cases) if case.call.step.how == "refused"]
        return Finding(
            id=short_hash(group.cause, repr(group.key))[:_ID_LENGTH],
            kind="refusal" if group.cause == "refusal" else "failure",
            title=sentences.title,
            expected=sentences.expected,
            got=sentences.got,
            workaround=sentences.workaround,
            question=sentences.question,
            rule=sentences.rule,
            projects=group.projects,
            occurrences=list(map(_occurrence, group.cases)),
            examples=_examples(group, fix),
            remedy="instruction" if source else "trigger" if trigger else "rule",
            score=score,
            cost=cost,
            no_longer_seen=no_longer_seen,
            fix=fix.text if fix else None,
            reasons=[each for each in dict.fromkeys(reasons) if each][:_REASONS],
            source=source,
            trigger=trigger,
            symptom=draft_symptom(group, fix),
        )

    def _source(self, group: Group, fix: Fix | None) -> Source | None:
        if group.cause in ("rule", "setup", "folder", "hook"):
            return None
        lines = self._lines(group)
        if group.cause == "path":
            known = self._history.paths[group.projects[0]]
            right = fix.text if fix and fix.case.path == group.subject else ""
            if self._works_at_times(group, group.subject):
                return None
            return source_of_path(lines, group.subject, known, right)
        failed = list(group.commands.values())
        head = common_head(failed)
        if not head:
            return None

        def blame(cited: Command) -> float:
            if group.predictor:
                is_wrong = group.predictor.matches(" ".join(cited))
            else:
                signs = [*group.change.removed, group.subject]
                has_sign = any(each and is_named(cited, each) for each in signs)
                is_wrong = cited[: len(head)] == head and (has_sign or self._hardly_works(group, cited))
            if not is_wrong or self._works_at_times(group, " ".join(cited)):
                return 0
            return max(likeness(cited, each) for each in failed[:20]) + 0.01

        return source_of_command(lines, head[0], blame, _edit_of(group, fix))

    def _hardly_works(self, group: Group, cited: Command) -> bool:
        """Whether most of the calls were this very command, which nearly always goes wrong."""
        tallies = self._trials.near((" ".join(cited),), group.projects)
        is_hopeless = 3 * sum(each.fine for each in tallies) <= sum(each.wrong for each in tallies)
        return is_hopeless and group.share(lambda case: " ".join(cited) in case.call.step.text) > 0.5

    def _works_at_times(self, group: Group, text: str) -> bool:
        """An instruction is right to cite a command, or a build's output, that works more often than not."""
        tallies = [each for each in self._trials.near((text,), group.projects) if "2>/" not in each.text]
        return sum(each.fine for each in tallies) > max(sum(each.wrong for each in tallies), len(group.cases))

    def _lines(self, group: Group) -> list[Line]:
        """Those on disk, and those that the affected conversations show of files that are not."""
        lines = list(self._lines_on_disk(group.projects[0]))
        on_disk = {each.file for each in self._instructions.get(group.projects[0], ())}
        for digest in dict.fromkeys(case.call.digest for case in reversed(group.cases)):
            for file, noted in digest.instructions.items():
                if (name := shown(file).replace("\\", "/")) not in on_disk:
                    on_disk.add(name)
                    lines += [Line(name, number, text, on_disk=False) for number, text in noted]
        return lines

    def _read_lines(self, project: str) -> list[Line]:
        files = self._instructions.get(project, ())
        return [Line(each.file, *line, on_disk=True) for each in files for line in citing_lines(each.text)]


def _edit_of(group: Group, fix: Fix | None) -> Edit | None:
    if not fix or fix.case.recovery.how != "changed":
        return None
    if not group.change.was_made(fix.case.command, fix.case.recovery):
        return None
    used = {(shown(word), case.call.conversation) for case in group.cases for word in case.recovery.command}
    usual = {word for word, count in Counter(word for word, _ in used).items() if count > 1}
    return Edit(tuple(map(shown, fix.case.command)), tuple(map(shown, fix.case.recovery.command)), usual)


def _occurrence(case: Case) -> Occurrence:
    call, step = case.call, case.call.step
    at = datetime.fromtimestamp(step.at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if step.at > 0 else ""
    return Occurrence(step.id, call.conversation, at, call.project, call.digest.transcript, step.agent)


def _examples(group: Group, fix: Fix | None) -> list[Example]:
    """A typical one, the one that shows the fix, and the latest, each from a conversation of its own."""
    chosen: dict[str, Case] = {}
    for case in [typical_case(group), *([fix.case] if fix else []), *reversed(group.cases)]:
        chosen.setdefault(case.call.conversation, case)
    examples = []
    for case in list(chosen.values())[:_EXAMPLES]:
        step, worked = case.call.step, fix_in(case) if fix else None
        # Of a long line, only the command that went wrong.
        text = " ".join(case.command) if case.command and len(step.text) > _LONG_LINE else step.text
        examples.append(Example(shown(step.path or text), case.error, step.id, worked.text if worked else ""))
    return examples


def _keep_ids(findings: list[Finding], earlier: Sequence[Finding]) -> None:
    """A group's key may change as it grows. It keeps the id of the earlier finding with its calls."""
    owners: dict[tuple[str, str], list[Finding]] = {}
    for old in earlier:
        for each in old.occurrences:
            owners.setdefault((each.call, each.at), []).append(old)
    pairs = []
    for finding in findings:
        olds = [old for each in finding.occurrences for old in owners.get((each.call, each.at), ())]
        sizes = {old.id: len(old.occurrences) for old in olds}
        for old_id, shared in Counter(old.id for old in olds).items():
            if shared >= min(sizes[old_id], len(finding.occurrences)) / 2:
                pairs.append((old_id == finding.id, shared, old_id, finding))
    taken = {finding.id for finding in findings}
    settled = {finding.id for finding in findings} & {old.id for old in earlier}
    for _, _, old_id, finding in sorted(pairs, key=lambda each: each[:3], reverse=True):
        if old_id not in taken and finding.id not in settled:
            finding.id = old_id
            taken.add(old_id)
            settled.add(old_id)
