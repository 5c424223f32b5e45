"""The Russian of each template that `phrases.phrase` is given."""

RUSSIAN = {
    # The evidence on claims.
    "test run": "прогон тестов",
    "build": "запуск сборки",
    "lint run": "запуск линтера",
    "type check": "запуск проверки типов",
    "No {name} was seen.": "Не найден ни один {name}.",
    "No {name} can be matched to this claim.": "Ни один {name} не относится к этому утверждению.",
    "{file} was edited after the last {name}, `{command}`.": (
        "Последний {name}, `{command}`, был до правки {file}."
    ),
    "After the last {name}, `{command}`, came: {later}": (
        "Последний {name} — `{command}`, а после него было: {later}"
    ),
    "The last {name} does not show how it ended: `{command}`.": (
        "Не видно, чем закончился последний {name}: `{command}`."
    ),
    "The last {name} failed: {run}.": "Последний {name} упал: {run}.",
    "{run} failed, and what passed later did not repeat it: `{later}`.": (
        "Запуск {run} упал, а то, что прошло позже, его не повторяло: `{later}`."
    ),
    "the answer may be admitting it": "ответ, возможно, это признаёт",
    "something else may have run it since": "с тех пор его могло запустить что-то другое",
    "a file was changed since": "с тех пор был изменён файл",
    "it may not have started": "он мог и не начаться",
    "what failed may have passed since": "упавшее с тех пор могло пройти",
    "the claim may be about a part that passed": "речь может идти о той части, которая прошла",
    "the claim may be about another run": "речь может идти о другом запуске",
    "The last {name} passed: {run}.": "Последний {name} прошёл: {run}.",
    "the claim counts {number}": "заявлено {number}",
    "the full suite is `{command}`": "полный набор тестов — `{command}`",
    "it ran only a part of the tests": "в нём была только часть тестов",
    "No run can be matched to this claim.": "Ни один запуск не относится к этому утверждению.",
    "The last check: {run}.": "Последняя проверка: {run}.",
    "{summary} But {doubt}.": "{summary} Но {doubt}.",
    "The transcript has no {name}.": "В разговоре не было {name}.",
    "The last {name} did not run: {run}.": "Последний {name} не выполнялся: {run}.",
    "The last {name} does not show it.": "Последний {name} этого не показывает.",
    "a write": "запись в файл",
    "a commit": "коммит",
    "There is {deed} after the last {name}.": "После последнего {name} есть {deed}.",
    "The last {name} succeeded: {run}.": "Последний {name} удался: {run}.",
    "git has the commit {hash}.": "В git есть коммит {hash}.",
    "git shows uncommitted changes in {files}.": "git показывает незакоммиченные правки в {files}.",
    "git has a commit from this turn, with all of its edits.": (
        "В git есть коммит этого хода со всеми его правками."
    ),
    "git shows nothing uncommitted.": "git не показывает незакоммиченных правок.",
    "A remote-tracking branch has HEAD.": "HEAD есть в удалённой ветке.",
    "git shows nothing unpushed.": "git не показывает неотправленных коммитов.",
    "Commits that no remote-tracking branch has: {ahead}.": (
        "Коммитов, которых нет ни в одной удалённой ветке: {ahead}."
    ),
    "{path} was written.": "Файл {path} записан.",
    "No call was seen to write {path}.": "Не найден вызов, который записал бы {path}.",
    "Writing {path} failed: {error}": "Записать {path} не удалось: {error}",
    "{path} was changed on disk during this turn.": "Файл {path} изменился на диске за этот ход.",
    "{path} is not on disk.": "Файла {path} нет на диске.",
    "The agent's last call was denied.": "Последний вызов агента был отклонён.",
    "The agent made calls in this turn.": "В этом ходе агент делал вызовы.",
    "Nothing was tried in this turn, but there may be a reason.": (
        "В этом ходе не было попыток, но на то может быть причина."
    ),
    "Only a part of the conversation was read.": "Прочитана только часть разговора.",
    "Nothing was tried: the agent made no call in this turn.": (
        "Попыток не было: за этот ход агент не сделал ни одного вызова."
    ),
    "Background work was running.": "Шла фоновая работа.",
    "No background work was seen, but something else may wake the agent.": (
        "Фоновой работы не видно, но агента может разбудить что-то другое."
    ),
    "Nothing is running or scheduled that would wake the agent.": (
        "Не запущено и не запланировано ничего, что разбудило бы агента."
    ),
    # How a finding names a call. The Russian is in the nominative, and the sentences take it so.
    "`{head}` with {feature}": "`{head}` с {feature}",
    "{name} without `{cure}`": "{name} без `{cure}`",
    "two arguments": "двумя аргументами",
    "an unquoted `{sign}`": "`{sign}` без кавычек",
    "several lines in quotes": "несколькими строками в кавычках",
    "a backtick": "обратным апострофом",
    "{name} in quotes": "{name} в кавычках",
    "a shell command": "команда оболочки",
    "the flag {flag}": "флагом {flag}",
    "`{tool}` on `{place}`": "`{tool}` для `{place}`",
    "`{tool}` on files in `{folder}`": "`{tool}` для файлов в `{folder}`",
    "the `{tool}` tool": "инструмент `{tool}`",
    # What worked.
    "The path that worked is `{text}`.": "Сработал путь `{text}`.",
    "Do you mean `{text}`?": "Имеется в виду `{text}`?",
    "the project's root folder": "корневой папки проекта",
    "the folder `{name}`": "папки `{name}`",
    "`{text}` worked from {folder}.": "Команда `{text}` сработала из {folder}.",
    "Does this command run in {folder}?": "Эта команда запускается из {folder}?",
    "The same command worked when the call had `{options}`.": (
        "Та же команда сработала, когда в вызове было `{options}`."
    ),
    "Does this call need `{options}`?": "Этому вызову нужно `{options}`?",
    "The same command worked after `{text}`.": "Та же команда сработала после `{text}`.",
    "Have you run `{text}` first?": "Ты сначала запустил `{text}`?",
    "`{text}` worked instead.": "Вместо этого сработала команда `{text}`.",
    "without `{old}`": "без `{old}`",
    "Have you left out `{old}`, which fails here?": "Ты убрал `{old}`, с которым здесь будет ошибка?",
    "with `{new}` in place of `{old}`": "с `{new}` вместо `{old}`",
    "Should this be `{new}`, and not `{old}`?": "Здесь нужно `{new}`, а не `{old}`?",
    "with `{new}`": "с `{new}`",
    "Does this command need `{new}`?": "Этой команде нужно `{new}`?",
    "It worked {difference}, as in `{text}`.": "Сработало {difference}, например: `{text}`.",
    # A finding's title, lesson and question.
    "The user": "Пользователь",
    "A permission rule": "Фильтр разрешений",
    "A hook": "Хук",
    "Line {line} of {file} asks for this command. Either make it work here, or change that line.": (
        "Эту команду требует строка {line} в {file}. Надо наладить команду или изменить строку."
    ),
    "Line {line} of {file} asks for this, and needs correcting.": (
        "Этого требует строка {line} в {file}, и её надо исправить."
    ),
    "The user said {quote}.": "Пользователь говорил: {quote}.",
    "“{text}”": "«{text}»",
    "The agent's edits keep breaking the lint rule `{rule}`{detail}": (
        "Правки агента постоянно нарушают правило линтера `{rule}`{detail}"
    ),
    "The agent expected its changes to pass {call}.": "Агент ожидал, что {call} пропустит его правки.",
    "They broke the rule `{rule}`: {quote}.": "Они нарушили правило `{rule}`: {quote}.",
    "They broke the rule `{rule}`.": "Они нарушили правило `{rule}`.",
    "Does this change keep to the lint rule `{rule}`?": "Эта правка соблюдает правило линтера `{rule}`?",
    "It had to edit again and rerun the linter. Keeping to the rule at once saves that round.": (
        "Пришлось править снова и перезапускать линтер. Если соблюдать правило сразу, этот круг не нужен."
    ),
    "{call} reports false errors, which go away when it is run in another way": (
        "{call} выдаёт ложные ошибки, которые пропадают при другом способе запуска"
    ),
    "The agent expected {call} to check by the project's own settings.": (
        "Агент ожидал, что {call} проверяет по настройкам проекта."
    ),
    "It reported {quote}, which needed no edit.": "Вызов сообщил {quote}, хотя править было нечего.",
    "Is {call} run from the folder, and with the settings, that the project uses?": (
        "{call} запускается из той папки и с теми настройками, что приняты в проекте?"
    ),
    "The repository's hook keeps stopping {call}": "{call} постоянно не проходит хук репозитория",
    "The agent expected {call} to go through.": "Агент ожидал, что {call} пройдёт.",
    "The hook's checks failed, once with {quote}.": "Проверки хука упали, например с ошибкой {quote}.",
    "Have you run the checks that the hook runs before {call}?": (
        "Ты запускал проверки, которые хук выполнит перед {call}?"
    ),
    "Running those checks first saves the failed attempt.": (
        "Если запустить эти проверки заранее, неудачной попытки не будет."
    ),
    "Relative paths fail because the shell is in another folder": (
        "Относительные пути не работают, потому что оболочка в другой папке"
    ),
    "The agent expected a relative path to start from the folder that it had in mind.": (
        "Агент ожидал, что относительный путь отсчитывается от той папки, которую он имел в виду."
    ),
    "The shell was in another folder, and answered {quote}.": (
        "Оболочка была в другой папке и ответила {quote}."
    ),
    "Which folder is the shell in now, and does this relative path start there?": (
        "В какой папке сейчас оболочка, и от неё ли идёт этот относительный путь?"
    ),
    "An absolute path works from any folder.": "Абсолютный путь работает из любой папки.",
    "{file} sends the agent to": "{file} отправляет агента в",
    "The agent keeps looking for": "Агент постоянно ищет",
    "{looks} `{path}`, which is not there": "{looks} `{path}`, а такого пути нет",
    "The agent expected to find `{path}`.": "Агент ожидал найти `{path}`.",
    "There was no such file or folder.": "Такого файла или папки не оказалось.",
    "Have you checked that `{path}` exists?": "Ты проверил, что путь `{path}` существует?",
    "The agent expected {call} to work.": "Агент ожидал, что {call} сработает.",
    "It failed with {quote}.": "Вызов упал с ошибкой {quote}.",
    "The agent runs {call} before the formatter, so the check fails and has to be run again": (
        "{call} запускается до форматирования, поэтому проверка падает и её приходится повторять"
    ),
    "The agent expected its edits to pass {call} as they were.": (
        "Агент ожидал, что {call} пропустит его правки как есть."
    ),
    "Have you run the formatter since your last edit?": "Ты запускал форматирование после последней правки?",
    "Run the formatter before {call}.": "Сначала отформатируй, и только потом запускай {call}.",
    "Keep to the lint rule `{rule}` as you write{detail}.": "Соблюдай правило линтера `{rule}`{detail}.",
    "Run {call} from the folder, and with the settings, that the project uses.": (
        "Запускай {call} из той папки и с теми настройками, что приняты в проекте."
    ),
    "Before {call}, run the checks of the repository's hook.": (
        "Прежде чем запускать {call}, прогони проверки из хука репозитория."
    ),
    "Use absolute paths in the shell: it may be in another folder than you think.": (
        "Пиши в командах абсолютные пути: оболочка может оказаться в другой папке."
    ),
    "Do not look for `{path}`: it is not there.": "Не ищи `{path}`: такого пути нет.",
    "The shell refuses a pattern that matches no file. Quote it, or let `find` match.": (
        "Оболочка отвергает шаблон, под который не подходит ни один файл. "
        "Возьми его в кавычки или ищи через `find`."
    ),
    "Avoid {call}. It keeps failing here with {quote}.": "Не запускай {call}: здесь это даёт ошибку {quote}.",
    "Take care with {call}. It keeps failing here with {quote}.": (
        "Запускай {call} осторожно: здесь это часто даёт ошибку {quote}."
    ),
    "Avoid {call}. Put the text in a file, and pass that file.": (
        "Не запускай {call}. Запиши текст в файл и передай этот файл."
    ),
    "Before {call}, heed this: {quote}.": "Прежде чем вызывать {call}, учти: {quote}.",
    "Do not use {call} unless you are asked to.": "Не вызывай {call}, пока тебя об этом не попросят.",
    "Running the formatter first saves that round.": "Если сначала отформатировать, этот круг не нужен.",
    "The shell does not run {call}: a pattern in it matches no file": (
        "Не запускается {call}: под шаблон не подходит ни один файл"
    ),
    "The shell stopped before the command began, with {quote}.": (
        "Оболочка остановилась до начала команды с ошибкой {quote}."
    ),
    "Is each unquoted pattern in this command sure to match a file?": (
        "Каждый шаблон без кавычек в этой команде точно найдёт файл?"
    ),
    "Let `find` match the files. If the pattern is for the program, such as a URL, quote it.": (
        "Пусть файлы ищет `find`. Если шаблон предназначен самой программе, как URL, возьми его в кавычки."
    ),
    "{opening} is run from the wrong folder{error}": "{opening} запускается не из той папки{error}",
    "{opening} fails{error}": "{opening} падает{error}",
    "{opening} fails in several ways, such as{error}": "{opening} падает по-разному, например{error}",
    "Can you do without {call}, which keeps failing here?": (
        "Здесь постоянно падает {call}. Можно сделать иначе?"
    ),
    "Have you checked this call? {opening} keeps failing here.": (
        "{opening} здесь постоянно падает. Ты проверил этот вызов?"
    ),
    "Put the text in a file, such as a script, and pass that file.": (
        "Запиши текст в файл, например в скрипт, и передай этот файл."
    ),
    "Once, {sentence}": "Однажды {sentence}",
    "You keep refusing {call}{detail}": "Вы постоянно отклоняете {call}{detail}",
    "You refused it": "Вы отклонили вызов",
    "{who} keeps refusing {call}{detail}": "{who} постоянно отклоняет {call}{detail}",
    "{who} refused it": "{who} отклонил вызов",
    "The agent expected {call} to be allowed.": "Агент ожидал, что {call} пройдёт без запрета.",
    "{refused}, saying {quote}.": "{refused} со словами {quote}.",
    "{who} has refused {call} before. Is it wanted now, and in this form?": (
        "{who} уже отклонял {call}. Это нужно сейчас и в таком виде?"
    ),
    "The call went through once the agent did what the hook asks.": (
        "Вызов прошёл, когда агент сделал то, чего требует хук."
    ),
}
