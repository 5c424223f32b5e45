"""The words by which a signature names events, tools and conditions, in English and Russian."""

import re

from lessonloop.catalog.triggers.tools import ToolNames


def words(pattern: str) -> re.Pattern[str]:
    """Whole words in any case. A star stands for any ending."""
    endings = re.sub(r"(?<!\\[a-zS])\*", r"\\w*", pattern)
    return re.compile(rf"(?<![\w-])(?:{endings})(?!\w)", re.IGNORECASE)


def tool_cue(tools: ToolNames) -> re.Pattern[str]:
    """Their names, in their own letter case. In "Agent runs tests", the first word is no tool."""
    names = [
        re.escape(name) + (r"(?! (?!calls|tools)[a-z]+s\b)" if tools.kinds.get(name) == "agent" else "")
        for name in (*tools.kinds, *tools.others)
    ]
    names += [rf"{re.escape(prefix)}[\w*-]+" for prefix in tools.prefixes]
    return words(f"(?-i:{'|'.join(names) or '(?!)'})")


EVENTS = {
    "tool_failed": words(r"PostToolUseFailure|tool_failed"),
    "after_tool": words(r"Post-?Tool-?Use|after_tool"),
    "before_tool": words(r"Pre-?Tool-?Use|before_tool"),
    "prompt": words(r"UserPromptSubmit"),
    "stop": words(r"(?:stop|стоп)[- ](?:hook|event|хук*)|(?<=on )stop|(?-i:Stop)(?!-)"),
}
_SAYS = r"contains?|match*|says?|shows?|has|includes?|mentions?|with|содерж*|есть|со?|совпад*"
_IN_THE_OUTPUT = r"in (?:the|its) (?:output|result)|в (?:е[её] |его |их )?(?:выводе|результате)"
HINTS = {
    "shell": words(
        r"(?:tool_input\.)?commands?|shell|bash|terminal|runs?|running|команд*|шелл*|оболочк*|запуск*"
    ),
    "write": words(
        r"edit(?:s|ed|ing)?|writ(?:es?|ten|ing)|new_string"
        r"|нов* текст*|правк*|правит|запис[ьиы]*|редактир*|пишет*"
    ),
    "read": words(r"read(?:s|ing)?|чтени*|читает*"),
    "agent": words(r"sub-?agents?|briefs?|субагент*|бриф*"),
    "stop": words(
        r"answers?|repl(?:y|ies)|final (?:message|report)|agent (?:says|claims)|ответ(?:[аеу]|ом)?"
    ),
    "prompt": words(
        r"prompts?|user (?:says|asks|writes)|промпт*|(?:сообщени|запрос)* (?:пользовател|оператор)\w+"
    ),
    "tool_failed": words(r"fail(?:s|ed|ing)|errors? (?:text|message)|пада[ею]т|упал*|упавш*|с ошибкой"),
    "after_tool": words(
        rf"(?:output|result|stdout|stderr|вывод*|результат*)(?= (?:\w+ )?(?:{_SAYS})\b| \ue000)"
        rf"|{_IN_THE_OUTPUT}|prints|печатает|tool_response"
    ),
}
"""Plain words for a kind of tool or an event. They count where no name is given."""

GIVES = words(r"reports|returns|outputs|вернул*|возвраща[ею]т|выводит|выда[её]т|выдал*")
"""After a call, what follows one of these is its output."""
IS_PRINTED = re.compile(rf" (?:\w+ )?(?:{_IN_THE_OUTPUT})\b", re.IGNORECASE)
"""After a quote, as in "`x` appears in the output"."""

OR = words(r"or|nor|или|либо")
CONDITIONAL = words(r"if|when|whenever|where|provided|если|когда|где")
TOGETHER = words(r"(?:together|along) with|вместе со?")
ALSO = words(r"as well as|also|plus|также|плюс")
EXCEPT = (
    r"except|excluding|ignoring|outside|(?:other|rather) than|(?:apart|aside) from|instead of"
    r"|кроме|за исключением|исключая|вне|вместо"
)
_AN_EXCEPTION = r"(?:exceptions?|исключени[ея])(?=:)"
NEGATION = words(
    rf"{EXCEPT}|{_AN_EXCEPTION}|omit(?:s|ting)"
    r"|not?|never|neither|none|without|unless|lack*|missing|absent|unread|\w+n['’]t"
    r"|(?:quiet|silent)(?=\s*$)|не(?!-)|нет|ни|без|отсутств*|непрочитан*|молчит"
)
OPEN_DENIAL = words(
    rf"(?:{EXCEPT}|but not|но не)(?: (?:in|for|the|those|тех)){{0,2}}"
    r"(?: (?:cases?|commands?|calls?|случа*|команд*|вызов*|тогда))?$"
)
"""It names nothing yet, as in "except in cases", so the "where" or "that" after it says what is denied."""
FOR_ALL_ABOVE = words(
    rf"{_AN_EXCEPTION}"
    r"|(?:the )?(?:firing )?condition|(?:it )?(?:fires )?only|unless|except|but|(?:stays? )?quiet|silent"
    r"|in (?:both|all) cases|услови*|(?:срабатывает )?только|кроме|но|молчит|не срабатывает|в обоих случаях"
)
REMARK = words(r"should|ought|see|modell?ed on|todo|долж[ен]*|следует|образ(?:ец|цу)|см")
IMPLEMENTED = words(r"already (?:\w+ )?(?:implemented|enforced|guarded|handled|covered)|уже реализован*")
IRREVERSIBLE = words(r"irreversibl*|destructive|необратим*|деструктивн*|разруш*")
STOPS_THE_CALL = words(r"pause[sd]?|(?<!a )(?<!code )block|deny|пауз*|блокировать")

AFTER = words(r"after|following|preceded by|после")
EARLIER = words(
    r"earlier|previous*|before(?:hand)?(?: it| that)?|prior|preced*|first|so far|yet|already|ran|been run"
    r"|was run|called|(?:this |the )?(?:session|conversation)|history"
    r"|ранее|раньше|до этого|перед (?:этим|ним|ней)|предыдущ*|предшеств*|предварительн*|сесси*|истори*"
    r"|был[аои]?|выполнял*|запускал*|вызывал*|вызов*|прогон*"
)
RAN_EARLIER = words(r"earlier|previously|already (?:ran|been run)|ранее|раньше|до этого|предыдущ*")
DENIAL = words(
    r"denied|denial|blocked|a block|refus*|rejected|exit(?: code)?[ =]+2|отказ*|(?:за)?блокиров*|отклон[её]н*"
)
WAS_READ = words(r"(?:un)?read|reading|opened|чита[лн]*|(?:не)?прочит*|чтени*|открыва*|открыт*")
SCRIPT = words(r"scripts?|скрипт*")
IN_THE_TEXT = words(
    r"words?|mention*|contain*|match*|includ*|flags?|says?|cit*|слов*|упомин*|содерж*|флаг*|ключ*|ссылк*"
)
PRINTED = words(r"output|errors?|events?|message|print*|fail*|вывод*|ошибк*|событи*|сообщени*")
REMOVES = words(r"remov(?:es|ing)|delet(?:es|ing)|drops|takes out|удаля*|убира*")
OF_THE_PATH = words(
    r"(?:tool_input\.)?file_path|path|target(?= is\b)|file ?name|пут[ьиё]м?|им(?:я|енем) файла"
)
PROJECT = words(r"(?:projects?|проект*|контур*)(?= \ue000)")
NEW_FILE = words(
    r"new (?:\S+ )?(?:file|script)s?|(?:does not|doesn['’]t) (?:yet )?exist(?: yet)?"
    r"|not (?:yet )?on disk(?: yet)?"
    r"|нов(?:ый|ого|ом) (?:файл|скрипт)\w*|(?:ещ[её] )?(?:нет на диске|не существует)"
)
BACKGROUND = words(r"in the background|в фоне|в фоновом режиме")

THIS_TURN = words(
    r"(?:this|that|the same|the current|the) turn|(?:в|за) (?:том же |этом |этот )?ходе?|истории хода"
)
JUST_NOW = words(
    r"(?:just|right|shortly|immediately)(?: before)?|recently|сразу|только что|незадолго|недавн*"
)
WINDOW = words(
    r"(?:within|in|over|during)(?: the)?(?: last| previous| past| next)? (?P<en>\d{1,4}|N|a few) "
    r"(?:tool )?(?P<unit>calls?|commands?|steps?|turns?)"
    r"|(?:в пределах|в течение|за|в)(?: последни\w+| предыдущи\w+)? (?P<ru>\d{1,4}|N|нескольких) "
    r"(?:последни\w+ )?(?P<ru_unit>вызов*|команд*|шаг*|ход*)"
)
COUNT = words(
    r"(?P<over>(?:more than|over|более|больше) )?"
    r"(?P<number>\d{1,3}|two|three|four|five|дв[ау]х?|три|тр[её]х|пят[ьи])"
    r"(?:\+| or more(?: times)?| и более(?: раз)?| times| раза?"
    r"|(?= (?:\S+ )?(?:in a row|consecutive|подряд)))"
    r"|(?P<ordinal>\d{1,3}(?:nd|rd|th|-?[йя])|second|third|fourth|fifth|twice|дважды|трижды"
    r"|(?:втор|трет|четв[её]рт|пят)(?:[оиы]й|[аь]я|[оь]е))"
    r"(?! (?:trigger|sign|case|form|тригг|сигнат|форм|случ))"
)
IN_A_ROW = words(r"in a row|consecutive*|подряд")
_SAME = r"(?:the same|one|a single|одн\w+(?: и т\w+ же)?|т(?:от|а|ого|ому|ом|ой|у) же)"
COUNTED_BY = {
    "path": words(rf"{_SAME} (?:file|path|файл*)"),
    "text": words(rf"{_SAME} (?:command|команд*)"),
}
LONGER = words(
    r"(?:longer than|more than|over|длиннее|больше|более|свыше) (?P<size>\d{1,4}) "
    r"(?:(?P<lines>lines|строк*)|char*|символ*|знак*)"
)

NAMED_TEXT = {
    r"[^\x00-\x7f]": words(r"(?:non|не)-ASCII"),
    r"[А-Яа-яЁё]": words(r"cyrillic|кириллиц*"),
    "`": words(r"back-?(?:tick|quote)s?|обратн* кавычк*"),
    r"\\[A-Za-z]": words(r"(?:\\|backslash|обратн* сл[эе]ш*) +(?:before a letter|перед буквой)"),
    r"<<-?\s*\S": words(r"here-?docs?"),
    r"\b\d{1,3}(?:\.\d{1,3}){3}\b": words(r"ip[- ](?:address*|адрес*)"),
    r"https?://": words(r"urls?"),
    r"\w\.\w+:\d+": words(r"(?:file|path):line|файл:строка"),
    r"--dry-?run|-WhatIf": words(r"dry[- ]run|сух* прогон*"),
}
"""Things that prose names in words, and that have only one spelling as a regex."""
SEEN_ONLY_RAW = tuple(NAMED_TEXT)[:4]
NUMBER = words(r"a (?:number|figure)|число")
TESTS = words(r"tests?(?: run| command)?|тест(?:ы|ов|а)?")
TEST_COMMAND = r"(?i)test|\b(?:jest|rspec|phpunit|tox|nox)\b"

FILLER = words(
    r"an?|the|its?|this|that|these|those|any|each|every|some\w*|one|of|on|in|into|to|at|by|for|from|with"
    r"|as|under"
    r"|and|or|nor|but|if|when\w*|where|wh(?:ich|ose)|while|then|there|either|both|also|plus|well"
    r"|such|like|e|g"
    r"|is|are|was|were|be|been|being|has|have|had|do|does|did|only|itself|same|too"
    r"|together|along|provided|about"
    r"|hooks?|tools?|calls?|events?|triggers?|fires?|firing|condition|signature|agent|model|user(?:.s)?"
    r"|quiet|silent|separately|stays?"
    r"|contain*|match*|includ*|mention*|says?|saying|shows?|us(?:es?|ed|ing)|add(?:s|ed|ing)?|calling|invok*"
    r"|starts?|claim*|text|content|regex*|patterns?|words?|phrases?|flags?|options?|files?|characters?|input"
    r"|tool_input|file_path|series|time|before|run|made"
    r"|cases?|anything|appears?|during|final|launch*"
    r"|в|во|на|по|с|со|к|из|у|о|об|от|для|под|при|за|и|а|но|или|либо|если|когда|где|что|как|же|ли"
    r"|бы|то|это\w*"
    r"|также|плюс|вместе|отдельно|только|котор*|сам(?:а|ой|ом|ого)?|его|е[её]|их|люб(?:ой|ая|ое|ом|ого)|есть"
    r"|одного|разу|перед|молчит|хук*|инструмент*|вызов*|вызыва*|событи*|триггер*"
    r"|срабатыва*|услови*|сигнатур*|агент(?:а|ом)?"
    r"|содерж*|совпада*|подходящ*|подходит|встреча*|добавля*|использу*|текст*|слов(?:о|а|ом|ами)?|фраз*"
    r"|формулировк*|вида|например|шаблон(?:ом|у)|регуляр*|выражени*|флаг*|ключ(?:ом|а)?"
    r"|файл*|символ*|сери[яи]|случа(?:ев|ях|е)|тех|тогда|не[йм]|появля*|выполнения"
)
"""Words that state no condition of their own."""
