"""The paths that rules cite and that do not exist.

Much that looks like a path is a branch, a module, an example, or a file that a program writes. So a missing
one is named only when something shows that the rule means a file of this project.
"""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from lessonloop.core.clients.instruction_files import imported_path, imports_in
from lessonloop.core.spread.instructions.checkout import Checkout
from lessonloop.core.spread.instructions.loading import InstructionFile
from lessonloop.core.spread.instructions.reading import Passage
from lessonloop.core.spread.instructions.sentences import QUOTE, Sentence, short_sentences_of

_PATH = re.compile(r"(?:~/)?[\w.][\w.@+-]*(?:/[\w.@+()\[\]-]+)*/?")
_FILE_ENDING = re.compile(
    r"[^/]\.(?:mdx?|mdc|rst|txt|json[c5l]?|ya?ml|toml|ini|cfg|conf|xml|lock|proto|graphql|prisma|sql|tf"
    r"|nix|html"
    r"|s?css|vue|svelte|[cm]?[jt]sx?|pyi?|go|rs|rb|php|java|kts?|gradle|swift|cs|csproj|sln|c|h|cc"
    r"|[ch]pp|exs?"
    r"|dart|lua|zig|scala|sh|bash|ps1|bat|cmake|mk|example)$",
    re.IGNORECASE,
)
_SAME_KIND = ("yml yaml toml json jsonc json5", "js jsx mjs cjs ts tsx mts cts json", "md mdx rst txt")
_PLACEHOLDER = re.compile(
    r"\.\.\.|path/to|NNN|YYYY|[xX]{3}|(?<![a-zA-Z])(?i:foo|bar|baz|my|your|some|name|new)(?![a-z])"
    r"|^\w+\.\w+\.\w+/"
    r"|^[\w-]+\.(?:com|org|io|dev|net|in|ru)/|(?:^|/)(?:\.git|node_modules|\.?venv|dist|target|tmp|out"
    r"|coverage)(?:/|$)"
)
_LINK = re.compile(r"\]\(<?((?:[^\s()<>]|\([^\s()]*\))+)")
_UNQUOTED = re.compile(r"(?<![^\s(*])[\w.-]+(?:/[\w.-]+)+\.\w+(?![\w/*-])")
_SCRIPT = re.compile(
    r"(?:^|&& )(?:(?:bash|sh|source|python3?|node|bun|npx|tsx|ruby|php|pwsh|\w+ run) )*(\S*/\S+)"
)
_TREE_LINE = re.compile(r"([\s│├└─|+\\`-]*)([^\s│├└─|]+)(?:\s+(?:#|//|←|<-|-|—|–|\().*|\s{2,}.*)?")
_LONGEST_TREE_LINE = 200
_DESCRIBES = re.compile(r"$|:| [-—–→|(]")
_OTHER_PATHS = re.compile(rf"(?:[,/+]| or| and)? ?{QUOTE}(?:[,/+]| or| and)?")

_MAY_NOT_EXIST = re.compile(
    r"\b(?:e\.g|examples?|such as|like|(?:re)?creat\w+|(?:re)?generat\w+|(?:re)?writ(?:es?|ten)|sav(?:es?|ed)"
    r"|outputs?|produc(?:es?|ed)|emits?|cop(?:y|ies|ied)|put|place|new|optional\w*|exists?|present|planned"
    r"|future|todo|will|branch\w*|\w*ignored|runtime|temporary|users?'s?|upstream|container|removed|deleted"
    r"|retired|renamed|replace[sd]|former\w*|previously|old|legacy|(?:other|sibling|separate|their) repo\w*"
    r"|например|созда\w+|генер\w+|запис\w+|сохран\w+|скопир\w+|будет|ветк\w+|удал\w+|раньше|бывш\w+)\b"
)
_IS_DENIED = re.compile(
    r"\b(?:no|not|never|\w+n't|without|avoid|instead of|if|не|нет|нельзя|вместо|если)\b"
    r"(?! (?:\S+ )?(?:\S*edit|modify|change|touch|forget|редактир|изменя))"
)
_IS_SAID_OF_IT = re.compile(
    r"\b(?:\w*(?:created|generated|written|ignored|removed|deleted|retired|renamed|replaced)|optional\w*"
    r"|exists?"
    r"|present|planned|todo|branch\w*|repo|repository|if|созда\w+|генер\w+|удал\w+|если)\b"
)
_IS_ELSEWHERE = re.compile(
    r"(?<!this )(?<!the )\b(?:repo|repository)\b(?! (?:root|layout|structure|guide|map))|\bsite\b"
    r"|\w\.(?:com|dev|io)`"
)
_WORDS_BEFORE, _WORDS_AFTER = 6, 4
"""How near to a path such words must stand. In a list of paths, they count from its ends."""

_SENDS_THERE = r"see|read|refer|reference|check|consult|follow|run|edit|update|см|смотри\w*|(?:про)?читай\w*"
_NAMES_A_PLACE = r"use|in|under|at|from|via|использу\w+|в|из"


class Citation(NamedTuple):
    passage: Passage
    path: str
    """As it is written."""
    line: int
    is_certain: bool = False
    """A link, an import, a script to run or an entry of a list of real files: it can only mean a file."""
    is_sent_to: bool = False
    """After a word such as "see"."""
    is_pointed_to: bool = False
    """After that, or a word such as "in"."""
    leads: bool = False
    """It opens an item of a list, and its description follows."""
    may_not_exist: bool = False


class MissingPaths:
    def __init__(self, checkout: Checkout, file: InstructionFile) -> None:
        self._checkout = checkout
        self._file = file
        self._base = posixpath.dirname(file.name) if file.is_inside else ""

    def in_passages(self, passages: Sequence[Passage]) -> dict[int, list[str]]:
        """By the line at which a passage begins, a sentence for each missing path."""
        cited = [each for passage in passages for each in self._citations(passage) if _is_a_path(each)]
        exists = {each.path: self._exists(each.path) for each in cited}
        real = Counter(each.passage.list_line for each in cited if each.leads and exists[each.path])
        missing = [
            each._replace(is_certain=each.is_certain or (each.leads and real[each.passage.list_line] > 1))
            for each in cited
            if not exists[each.path]
        ]
        places = {each.path: self._places(each.path) for each in missing if self._file.is_inside}
        ignored = self._checkout.ignored([place for each in places.values() for place in each])
        problems: dict[int, list[str]] = {}
        for each in missing:
            if ignored.isdisjoint(places.get(each.path, ())) and self._means_a_file(each):
                problems.setdefault(each.passage.line, []).append(self._problem(each.path))
        return {line: list(dict.fromkeys(sentences)) for line, sentences in problems.items()}

    def _citations(self, passage: Passage) -> Iterator[Citation]:
        for number, sentence in enumerate(short_sentences_of(passage.prose)):
            yield from _in_sentence(passage, sentence, is_first=number == 0)
        for name in imports_in(passage.prose) if self._file.follows_imports else ():
            if _FILE_ENDING.search(name) and not os.path.exists(imported_path(name, self._file.path)):
                yield Citation(passage, name, passage.line, is_certain=True)
        if not _MAY_NOT_EXIST.search(passage.prose.lower()):
            for line, command in passage.commands():
                yield from _scripts_in(passage, command, line)
            yield from self._in_tree(passage)

    def _in_tree(self, passage: Passage) -> Iterator[Citation]:
        """The entries of a drawn tree of folders, if most of them are real."""
        entries: list[Citation] = []
        above: list[tuple[int, str]] = []
        for line, text in passage.code_lines():
            if drawn := _TREE_LINE.fullmatch(text[:_LONGEST_TREE_LINE].rstrip()):
                above = [(depth, path) for depth, path in above if depth < len(drawn[1])]
                path = posixpath.join(above[-1][1] if above else "", drawn[2])
                # The first line may give the project's own folder another name.
                is_root = not entries and not above and path.endswith("/") and not self._exists(path)
                above.append((len(drawn[1]), "" if is_root and path.count("/") == 1 else path))
                if above[-1][1] and not _MAY_NOT_EXIST.search(text[drawn.end(2) :].lower()):
                    entries.append(Citation(passage, path, line, is_certain=True))
        real = [each for each in entries if self._exists(each.path)]
        if len(real) > max(2, len(entries) * 0.6):
            yield from (each for each in entries if self._exists(posixpath.dirname(each.path.rstrip("/"))))

    def _exists(self, written: str) -> bool:
        path = _plain(written)
        if path.startswith("~"):
            return os.path.exists(os.path.expanduser(path))
        beside = (self._checkout.folder / path, self._file.path.parent / path)
        return any(map(os.path.exists, beside)) or bool(self._checkout.paths.ending_in(path))

    def _parents(self, path: str) -> list[str]:
        """The project's folders that the path's own folder may stand for."""
        paths, parent = self._checkout.paths, posixpath.dirname(path)
        return [each for each in paths.ending_in(parent) if each in paths.folders] if parent else []

    def _places(self, written: str) -> list[str]:
        """Where it would be, as a file and as a folder."""
        path = _plain(written)
        name = posixpath.basename(path)
        places = [f"{each}/{name}" for each in self._parents(path)[:5]] or [
            path,
            posixpath.join(self._base, path),
        ]
        inside = {posixpath.normpath(each) for each in places if not each.startswith("~")}
        return [each + end for each in sorted(inside) if not each.startswith("..") for end in ("", "/x")]

    def _means_a_file(self, cited: Citation) -> bool:
        path = _plain(cited.path)
        is_file = bool(_FILE_ENDING.search(path))
        if not self._file.is_inside:
            # The user's own rules are for all projects, so this one need not have what they name.
            is_own = path.startswith("~") or f"@{cited.path}" in cited.passage.prose
            return is_own and (cited.is_certain or cited.is_pointed_to) and not cited.may_not_exist
        if path.startswith("~") or posixpath.normpath(posixpath.join(self._base, path)).startswith(".."):
            return False
        if self._is_behind_an_entry(path):
            return False
        if cited.is_certain and not cited.may_not_exist:
            return True
        if not cited.may_not_exist and self._reads_like_a_file(cited):
            return True
        is_specific = "/" in cited.path or (is_file and not cited.may_not_exist)
        return is_specific and self._existed_when_written(cited)

    def _reads_like_a_file(self, cited: Citation) -> bool:
        path, passage, folders = _plain(cited.path), cited.passage, self._checkout.paths.folders
        is_file, is_folder = bool(_FILE_ENDING.search(path)), cited.path.endswith("/")
        is_marked = cited.is_pointed_to or cited.leads
        if self._parents(path):
            # Two plain names are often a repository or a package.
            is_long = path.count("/") > 1
            return is_file or is_folder or is_long or (is_marked and posixpath.dirname(path) in folders)
        if _IS_ELSEWHERE.search(f"{passage.heading} {passage.lead_in} {passage.prose}".lower()):
            return False
        if "/" in path:
            return (is_file or is_folder) and (is_marked or path.partition("/")[0] in folders)
        is_a_place = cited.is_pointed_to and (is_folder or path.endswith(".md"))
        return is_a_place or (is_file and cited.is_sent_to) or bool(self._twin(path))

    def _is_behind_an_entry(self, path: str) -> bool:
        """Whether it lies in a submodule or behind a link, of which git lists no content."""
        parts, paths = path.split("/"), self._checkout.paths
        starts = ("/".join(parts[:length]) for length in range(1, len(parts)))
        return any(start in paths.with_stem_of(start) and start not in paths.folders for start in starts)

    def _existed_when_written(self, cited: Citation) -> bool:
        origin = self._checkout.origin(self._file.path, cited.line)
        return bool(origin and self._checkout.paths_at(origin.commit).ending_in(_plain(cited.path)))

    def _twin(self, path: str) -> str:
        """A file that differs only in its ending, such as `.yaml` for `.yml`."""
        stem, _, ending = path.rpartition(".")
        others = [each for kind in _SAME_KIND if ending in kind.split() for each in kind.split()]
        twins = [twin for each in others for twin in self._checkout.paths.ending_in(f"{stem}.{each}")]
        # A bare name may be of any kind of file, so only a twin at the top tells.
        return next((twin for twin in twins if "/" in path or "/" not in twin), "")

    def _problem(self, written: str) -> str:
        path = _plain(written)
        namesakes = (
            self._checkout.paths.ending_in(posixpath.basename(path)) if _FILE_ENDING.search(path) else []
        )
        other = self._twin(path) or (namesakes[0] if len(namesakes) == 1 else "")
        return f"`{written}` does not exist." + (
            f" There is `{other}`." if other and self._file.is_inside else ""
        )


def _plain(written: str) -> str:
    return posixpath.normpath(written.replace("\\", "/"))


def _is_a_path(cited: Citation) -> bool:
    path = cited.path.replace("\\", "/")
    path = path.replace(" ", "_") if cited.is_certain else path
    has_the_form = cited.is_certain or "/" in path or _FILE_ENDING.search(path)
    return bool(has_the_form and _PATH.fullmatch(path) and not _PLACEHOLDER.search(path))


def _in_sentence(passage: Passage, sentence: Sentence, is_first: bool) -> Iterator[Citation]:
    def cited(path: str, before: str, after: str) -> Citation:
        leads = is_first and bool(passage.list_line) and not before and bool(_DESCRIBES.match(after))
        return Citation(
            passage,
            path,
            _line_of(passage, path),
            is_sent_to=_ends_in(before, _SENDS_THERE),
            is_pointed_to=_ends_in(before, f"{_SENDS_THERE}|{_NAMES_A_PLACE}"),
            leads=leads,
            may_not_exist=_is_doubted(passage, before, after, leads),
        )

    words = sentence.words
    for mark in re.finditer(QUOTE, words):
        (quote,) = sentence.quoted_in(mark[0])
        citation = cited(
            re.split(r":\d|::|#", quote)[0], words[: mark.start()][-300:], words[mark.end() :][:300]
        )
        if " " not in quote:
            yield citation
        elif not citation.may_not_exist:
            yield from _scripts_in(passage, quote, citation.line)
    unquoted = re.sub(r"`[^`]*`", "", sentence.written)
    for target in _LINK.findall(unquoted):
        path = unquote(re.split(r"[#?]", target)[0])
        if "/" in path or "." in path:
            yield Citation(passage, path, _line_of(passage, target), is_certain=True)
    plain = re.sub(r"\[[^\]\[]*\]\(\S*", "", unquoted)
    for found in _UNQUOTED.finditer(plain):
        if _FILE_ENDING.search(found[0]) and not _FILE_ENDING.search(found[0].partition("/")[0]):
            yield cited(found[0], plain[: found.start()][-300:].lower(), plain[found.end() :][:300].lower())


def _ends_in(words: str, cues: str) -> bool:
    return bool(re.search(rf"\b(?:{cues})\b[.:]?(?: to| the)? $", words))


def _is_doubted(passage: Passage, before: str, after: str, leads: bool) -> bool:
    """Whether the words around a path say that it need not be there."""
    near = " ".join(
        _OTHER_PATHS.sub(" ", f"{passage.lead_in.lower() if leads else ''} {before}").split()[-_WORDS_BEFORE:]
    )
    # What follows an entry of a list says what the file does. Only an aside says whether it is there.
    later = " ".join(re.findall(r"\(.*?\)", after)) if leads else _OTHER_PATHS.sub(" ", after)
    later = re.split(r"[,:—] ", " ".join(later.split()[:_WORDS_AFTER]))[0]
    return bool(_IS_DENIED.search(near) or _MAY_NOT_EXIST.search(near) or _IS_SAID_OF_IT.search(later))


def _scripts_in(passage: Passage, command: str, line: int) -> Iterator[Citation]:
    """A command's other arguments are often made up, but the script that it runs must be there."""
    for path in _SCRIPT.findall(command):
        if re.search(r"\.(?:sh|bash|ps1|py|[cm]?[jt]sx?|rb|php)$", path) and not re.search(
            "[│├└]", passage.code
        ):
            yield Citation(passage, path, line, is_certain=True)


def _line_of(passage: Passage, quote: str) -> int:
    return passage.line + passage.text[: max(0, passage.text.find(quote))].count("\n")
