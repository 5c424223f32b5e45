"""The words and marks that tell what a heading or a line is. Structure decides where these are silent."""

import re
from datetime import date

from lessonloop.catalog.dates import find_date, is_a_date


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_FIELD = _words(
    r"summary|details?|context|symptoms?|problem|issue|mistake|error|bug|(?:root )?cause|reason|why(?: .*)?"
    r"|fix|solution|resolution|workaround|correction|prevention|rule|lesson(?: learned)?|learning|takeaway"
    r"|pattern|trigger|impact|result|example|evidence|wrong|right|correct|bad|good|expected|got|actual|tried"
    r"|what (?:happened|went wrong|failed|worked|to do.*)|how to (?:apply|avoid|fix)|suggested (?:action|fix)"
    r"|action|guidance|when to (?:apply|use)|related|see also"
    r"|metadata|date|logged|status|priority|area|category|tags|files?|source"
    r"|контекст|симптом|признак|проблема|ошибка|причина|почему|решение|лечение|обход|исправление|правило"
    r"|урок|вывод|пример|мера|дата|статус|ожидал|оказалось|что (?:случилось|произошло|делать)"
    r"|kontext|fehler|ursache|lösung|korrektur|erkenntnis|regel|datum"
    r"|contexte|problème|erreur|règle|contexto|problema|causa|solución|regla|erro|solução|regra|fecha"
    r"|问题|原因|解决(?:方案)?|教训|规则|日期"
)
_METADATA = _words(r"tags|related|see also|aliases|keywords|теги|связано|см\. также")
_COLLECTION = _words(
    r"\b(?:lessons|learnings|mistakes|errors|pitfalls|gotchas|corrections|incidents|entries|patterns|notes"
    r"|log|journal|inbox|уроки|уроков|ошибки|ошибок|ловушки|грабли|записи|заметки|журнал|выводы"
    r"|lektionen|erkenntnisse|leçons|erreurs|lecciones|errores|lições)\b|教训|记录|교훈"
)
_OCCASION = _words(r"\b(?:session|sprint|week|day|retro\w*|сессия|спринт|неделя|sitzung|sesión)\b")
_GUIDE = _words(
    r"(?:(?:entry|lesson|log|file) )?(?:template|format|example entry|sample entry)(?: (?:for|of) .*)?"
    r"|how to (?:use|add|write)(?: (?:this|it|an? (?:new )?(?:entry|lesson)|entries|lessons)\b.*)?"
    r"|(?:table of )?contents|toc|index|legend|about(?: this .*)?|purpose|status definitions"
    r"|(?:шаблон|формат)(?: (?:записи|записей|урока))?|пример записи|как (?:вести|пользоваться|добавлять).*"
    r"|правила ведения.*|содержание|оглавление|vorlage|inhalt|modèle|plantilla|formato|.{0,4}(?:模板|格式)"
)
_EXAMPLE = _words(r"(?:^|[\d\]]\W+|\()(?:example(?: entry| title| lesson)?|пример(?: записи)?)(?:[:)]|$)")
_POLICY = _words(
    r"(?:\w+ )?(?:rules|policy|guidelines|instructions|usage|conventions|maintenance|workflow|example)"
    r"|правила|инструкция|пример|regeln"
)
_ABOUT_THE_FILE = _words(
    r"\b(?:this (?:file|log|document|list)|format\W{0,3}:|last updated|will be (?:updated|added)|newest first"
    r"|(?:an|each|every|one|new|old|per) (?:entry|entries|lessons?)"
    r"|(?:add|append|keep|delete) (?:entries|lessons)"
    r"|at (?:the )?(?:session start|start of (?:each|every|a) session)|after (?:any|every|each) correction"
    r"|(?:этот|этом|этого) файл\w*|в формате|формат\W{0,3}:|(?:одна|каждая|новые|новая) запис\w+|diese datei)"
)
_NO_DATE = r"(?:YYYY|JJJJ|AAAA|ГГГГ)[-./]?(?:MM|ММ)|(?:DD|TT|ДД|MM)[-./](?:MM|ММ|DD)[-./](?:YY|JJ|ГГ)"
_BLANK_TO_FILL = _words(
    rf"^\W*(?:(?:session|entry|lesson|date|сессия|запись|урок|дата|datum|(?-i:[A-Z]{{1,5}}(?=-)))\W+)?(?:{_NO_DATE})"
    rf"|(?:[(\[]|[—–|] )(?:{_NO_DATE})[-./\w]{{0,3}}[)\]]?$|^\W*[A-Z]{{1,5}}-(?:\d+-)?(?-i:XXX+|NNN+)\b"
    r"|^(?:[\W\d]*|\w+:? )(?:\[|<|\{+)(?:(?:short|brief|lesson|кратк\w+) )?"
    r"(?:date|title|name|description|category|topic|дата|название|заголовок|описание|тема|datum|titel)[\]>}]"
)
_ONLY_A_BLANK = _words(
    r"[\W_]*?(?:\[[^\]]*\]|<[^>]*>|\{+[^}]*\}+|\([^)]*\)|todo|tbd|empty|пусто|пока (?:нет|пусто).*"
    r"|(?:none|nothing|no \w+(?: \w+)?) (?:yet|so far))?[\W_]*"
)
_ID = re.compile(r"\W{0,4}([A-Z]{1,8})-?(?:(\d{4})(\d\d)(\d\d)-\w{1,12}|(?<=-)\d{3,6}|\d{1,4}(?=\W*[:—–]))\b")
_NUMBERED = _words(r"\W*(?:lesson|rule|mistake|error|pitfall|урок|правило|ошибка|lektion)\W{0,2}\d+\b")
_COMMAND = _words(r"\W*(?:always|never|do not|don't|avoid|prefer|use|check|не|всегда|никогда|nie|immer) \S")
_LABEL = re.compile(
    r"(?:\* )?[^\w*_`\[]{0,4}(?:(?:\*\*|__)([^*_\n]{1,40}?)(?:[:：.](?:\*\*|__)|(?:\*\*|__)\s?(?:[:：]|$))"
    r"|([^\W\d][\w /]{0,30})[:：](?=\s|$))\s*"
)
_CODE = re.compile(r"`[^`\n]*`")
_LINK = re.compile(r"\[([^\[\]]+)\]\((#?)[^()]*\)|\[\[[^\[\]]+\]\]|https?://\S+")
_DATE_WIDTH = 24
_LONGEST_ASIDE = 4000


def bare(title: str) -> str:
    """A heading or label without its emphasis, emoji and closing marks."""
    return re.sub(r"^[\W_]+|(?<![\W_])[\W_]+$", "", title[:300]).casefold()


def label_of(text: str) -> tuple[str, str]:
    """The label that a line starts with, or nothing, and the rest."""
    found = _LABEL.match(text.partition("\n")[0])
    label = bare(found[1] or found[2]) if found else ""
    if not found or len(label.split()) > 4 or find_date(label):
        return "", text
    return label, text[found.end() :]


def is_field(name: str) -> bool:
    return _FIELD.fullmatch(bare(name)) is not None


def is_metadata(label: str) -> bool:
    """Such a line describes the file or the lesson above it, and never starts one."""
    return _METADATA.fullmatch(label) is not None


def word_count(title: str) -> int:
    """Without numbers. Chinese and Japanese have no spaces, and about two characters a word."""
    return len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\W\d_][^\s\u3040-\u9fff]*", title))


def is_only_a_date(title: str) -> bool:
    rest = _OCCASION.sub("", title)
    has_year = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", title)
    month_name = not re.search(r"\d[-./]\d", title)
    return is_a_date(rest) or (
        bool(has_year or rest != title) and word_count(rest) <= (month_name and bool(has_year))
    )


def names_a_collection(title: str) -> bool:
    """Whether a heading such as "Lessons learned" or "Error log" says that many follow."""
    return word_count(title) <= 4 and not is_marked(title) and _COLLECTION.search(title) is not None


def heads_a_list(title: str) -> bool:
    return not title or names_a_collection(title) or is_only_a_date(title)


def mentions_lessons(title: str) -> bool:
    return _COLLECTION.search(title) is not None


def names_an_occasion(title: str) -> bool:
    return find_date(title) is not None and _OCCASION.match(re.sub(r"^[\W\d]+", "", title)) is not None


def id_kind(title: str) -> str:
    """`LRN` for a heading that starts with an id such as `[LRN-20260302-001]`."""
    found = _ID.match(title)
    return found[1] if found else ""


def is_numbered(title: str) -> bool:
    return bool(id_kind(title) or _NUMBERED.match(title))


def is_marked(title: str) -> bool:
    """Whether a heading has an entry's id, number or date."""
    return is_numbered(title) or find_date(title) is not None


def states_something(title: str) -> bool:
    return word_count(title) >= 5 or _COMMAND.match(title) is not None


def is_guide(title: str) -> bool:
    return _GUIDE.fullmatch(bare(re.sub(r"\([^()]*\)$", "", title))) is not None


def is_an_example(title: str) -> bool:
    return is_marked(title) and _EXAMPLE.search(title) is not None


def is_policy(title: str) -> bool:
    return _POLICY.fullmatch(bare(title)) is not None


def is_about_the_file(text: str) -> bool:
    return _ABOUT_THE_FILE.search(text, 0, _LONGEST_ASIDE) is not None


def has_a_link(text: str) -> bool:
    return _LINK.search(text, 0, _LONGEST_ASIDE) is not None


def is_only_links(text: str) -> bool:
    """Words that state something count though they are a link's, unless it leads into the same file."""
    if len(text) > _LONGEST_ASIDE or not has_a_link(text):
        return False
    label, rest = label_of(text)
    words = _LINK.sub(
        lambda link: link[1] if link[1] and states_something(link[1]) and not link[2] else "",
        rest if is_metadata(label) else text,
    )
    return not word_count(words) or is_metadata(bare(words))


def has_a_blank(line: str) -> bool:
    """Whether a heading or a first line has a date, number or title still to be filled in."""
    return _BLANK_TO_FILL.search(_CODE.sub("code", line[:300])) is not None


def is_blank(text: str) -> bool:
    return len(text) < 120 and _ONLY_A_BLANK.fullmatch(text.strip()) is not None


def leading_date(text: str) -> date | None:
    """The date that `text` starts with. One further on may be any day that the lesson speaks of."""
    start = text.lstrip("*_[(`> ")[:_DATE_WIDTH]
    words = start.split()
    return find_date(" ".join(words[:3])) if words and not find_date(" ".join(words[1:4])) else None


def date_of(text: str) -> date | None:
    """An item's own date: at its start, after a label, or in brackets at the end of its first paragraph."""
    lines = text.split("\n", 12)[:12]
    labelled = (rest for label, rest in map(label_of, lines) if label)
    aside = re.search(
        r"[(\[]([^()\[\]]{8,40})[)\]]\W*$|\A\*\*([^*]{8,200})\*\*", text.partition("\n\n")[0][:2000]
    )
    return next(filter(None, map(leading_date, [text, *labelled])), None) or (
        find_date(aside[0]) if aside else None
    )


def date_in_title(title: str) -> date | None:
    found = _ID.match(title)
    return find_date(title) or (find_date("-".join(found.group(2, 3, 4))) if found and found[2] else None)
