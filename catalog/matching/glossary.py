"""Words of software work that mean about the same, in English and in Russian."""

from functools import cache

from lessonloop.catalog.matching.terms import plain, stem

# A meaning ends at a semicolon or a line's end. Verbs stand in both aspects, which stem differently.
_MEANINGS = """
file файл; folder directory dir папка каталог директория; path путь пути; name naming имя имени название
line string строка строчка; text prose текст; word wording phrase слово формулировка фраза; page страница
character symbol letter символ буква; byte байт; encoding codec charset utf cp1251 unicode кодировка
cyrillic кириллица кириллический; russian русский; language locale язык локаль; format формат
number figure digit число цифра номер; count counter счетчик подсчет считать посчитать количество
value значение величина; unit единица; size размер объем; length длина; sum total сумма итог суммарный
percent share fraction ratio процент доля; average mean median среднее медиана; zero ноль нуль нулевой
empty blank пустой пусто; limit cap quota лимит предел ограничение квота; threshold tolerance порог допуск
measure measurement замер измерение измерить измерять замерить; estimate оценка оценить прикидка
calculate compute calculation расчет вычислить вычисление рассчитать; formula формула; metric метрика
precision accuracy точность погрешность; round округление округлить; noise шум; sample выборка образец
data dataset данные; table таблица; column колонка столбец; field поле; key ключ; index индекс
database db sql база бд; query request запрос; record entry запись; schema схема; migration миграция
list список перечень; registry реестр; catalog каталог; metadata метаданные; content содержимое содержание
test pytest тест тестовый
check verify validate verification validation проверка проверить проверять сверка сверить
green passed pass зеленый прошел пройти; red красный; coverage cover покрытие охват покрывать
mock stub fake placeholder мок заглушка; fixture synthetic фикстура синтетический
mutation мутация мутационный; baseline reference golden эталон эталонный
compare comparison diff сравнение сравнить сравнивать; review audit reviewer ревью аудит аудитор
accept acceptance приемка принять принят; criterion criteria критерий
proof prove evidence доказательство доказать; confirm подтвердить подтверждение; reproduce воспроизвести
error mistake ошибка ошибочный; bug defect fault баг дефект; exception traceback исключение трейсбек
fail failure crash сбой отказ падение падать упал упасть
break broken corrupt сломать ломать сломался порча битый; wrong incorrect false неверный неправильный ложный
correct right верный правильный корректный; success successful ok успех успешный; warning предупреждение
symptom симптом признак; cause reason причина; silent silently quiet молча тихо тихий молчаливый молчать
swallow suppress проглотить глотать подавить; fix repair patch исправить исправление починить чинить фикс патч
edit правка править редактировать; change modify изменение изменить менять поменять
replace substitute замена заменить подмена подменить; update upgrade refresh обновить обновление обновлять
add append добавить добавлять дописать; delete remove rm erase wipe удалить удалять удаление стереть снести
clean cleanup очистка очистить чистка; overwrite clobber перезаписать перезапись затереть
lose lost loss потеря потерять терять пропал; create generate создать создавать генерация сгенерировать
write wrote written писать написать записать; read reading читать прочитать чтение прочесть
open открыть открывать; close закрыть закрывать; save store сохранить сохранять хранить
copy duplicate копия копировать скопировать дубль дубликат; move transfer перенос перенести переместить
rename переименовать; backup бэкап резервный; restore recover восстановить
revert rollback undo откат откатить; irreversible destructive необратимый разрушительный
search grep find поиск искать найти найден нашел; pattern regex regexp template шаблон регулярка регэксп
match совпадение совпасть совпадать
mismatch differ diverge drift расхождение расходиться разойтись отличаться; filter фильтр
sort order сортировка порядок; parse parser парсер разбор парсинг; scan скан сканирование
truncate cut trim обрезать обрезка усечение усечь; skip miss omit пропуск пропустить пропускать
missing absent absence отсутствие отсутствовать; exist presence наличие существовать
run launch execute запуск запустить запускать прогон выполнить выполнение; start старт начало начать
restart reload reboot перезапуск перезапустить перезагрузка; stop kill остановить остановка убить
finish complete done ready готово готов завершить завершение закончить
hang stuck freeze зависнуть завис висеть; wait ждать ожидание дождаться; timeout таймаут
retry repeat повтор повторить повторный ретрай; process pid процесс; background фон фоновый
thread stream поток; queue очередь; loop cycle цикл
parallel concurrent simultaneous race параллельный одновременно гонка
lock block deny блокировка блокировать запрет; command команда; script скрипт; tool utility инструмент утилита
shell bash powershell оболочка шелл; console terminal консоль терминал; flag option switch флаг опция
argument parameter аргумент параметр; default умолчание дефолт
config configuration setting конфиг конфигурация настройка; mode режим; environment env venv окружение среда
variable переменная; constant hardcoded константа хардкод; quote quoting кавычка
escape backslash экранирование экранировать слеш; space whitespace пробел
output stdout print вывод выход выдача печатать напечатать; input stdin ввод вход входной
exit return возврат вернуть возвращать; result outcome результат; log journal лог журнал; code код
function method функция метод; call invoke вызов вызвать вызывать; module модуль; import импорт
library package dependency библиотека пакет зависимость; install установка установить; version версия
build compile сборка собрать компиляция; deploy release publish деплой релиз публикация опубликовать выкатить
commit коммит закоммитить; branch ветка; merge слияние слить мерж; push пуш запушить
repository repo репозиторий; conflict contradict конфликт противоречие противоречить; history история
hook хук; trigger fire триггер сработать срабатывать; guard gate watchdog защита сторож гейт страж
detect detector catch детектор обнаружить поймать ловить; server сервер; service daemon сервис служба демон
client клиент; network сеть; port порт; connection соединение подключение
send sent deliver отправить отправка доставка доставить; message mail email сообщение письмо; link url ссылка
response answer reply ответ ответить; question ask вопрос спросить спрашивать; notify alert уведомление
download load загрузка загрузить скачать; cache кэш кеш; memory remember recall память помнить вспомнить
disk диск; archive zip compress архив сжатие распаковать; machine host машина хост; container docker контейнер
permission access право доступ; approval authorize consent разрешение согласие санкция одобрение
secret password credential секрет пароль; token токен; leak утечка
private personal личный приватный персональный
user operator owner human пользователь оператор владелец человек; agent subagent агент субагент
model llm модель; prompt brief промпт бриф задание; delegate делегировать делегирование поручить
context контекст; session conversation сессия разговор; summary summarize сводка резюме пересказ выжимка
task job ticket задача тикет; plan план; step stage phase шаг этап стадия; project проект контур
requirement spec specification требование спецификация тз; rule policy правило политика
instruction directive инструкция указание; document documentation docs readme документ документация
comment комментарий; description describe описание описать; heading header title заголовок
section раздел секция; report отчет доклад доложить сообщить
claim assert statement утверждение утверждать заявить заявление
source origin источник исходник исходный первоисточник; cite citation цитата цитировать; fact факт фактический
assume assumption guess hypothesis предположение предположить допущение догадка гипотеза угадать
trust believe rely доверять доверие поверить полагаться
invent fabricate hallucinate выдумать придумать галлюцинация; forget forgot забыть забывать
ignore игнорировать; conclude conclusion заключение; decide decision решение решить
meaning semantics смысл семантика; understand interpret понять понимать трактовать истолковать
promise обещание обещать; explain объяснение объяснить; choose select выбор выбрать
stale outdated old obsolete устаревший устареть старый протухший; new fresh новый свежий
current latest актуальный текущий последний; previous earlier прежний предыдущий прошлый
state status состояние статус; snapshot снимок слепок; sync synchronize синхронизация синхронизировать
time время времени; date дата; day день дня дней сутки; hour час; minute минута; second секунда
schedule cron расписание; slow медленный; fast quick speed быстрый скорость
cost price expensive цена стоимость дорогой; budget бюджет; scope область
boundary edge граница край граничный; range interval диапазон интервал; narrow узкий; wide broad широкий
whole entire full полный целиком весь сплошной; partial part частичный часть; single один единственный
same identical одинаковый идентичный; similar analogy похожий аналогия; neighbour sibling соседний сосед
local локальный; global shared common глобальный общий; external foreign внешний чужой
real actual реальный настоящий; manual manually ручной вручную; automatic автоматический
temporary tmp temp временный; hidden hide скрытый скрыть
image picture screenshot изображение картинка скриншот; chart plot graph график диаграмма
render отрисовка рендер; screen display ui экран интерфейс; button кнопка; window окно; browser браузер
visual визуальный глазами; condition условие; case случай; example пример; type тип; structure структура
component компонент; layer слой; enable включить включать; disable отключить выключить; bypass обойти
fallback запасной фолбэк; device устройство прибор; sensor датчик; firmware прошивка; payment платеж оплата
invoice счет; buffer буфер; overflow overrun wraparound переполнение; pointer указатель; null nil нулл
array массив; stack стек; integer целочисленный; negative отрицательный; positive положительный
divide division деление делить; allocate allocation выделить выделение; free освободить освобождение
resource ресурс; initialize init инициализация; encrypt encryption cipher шифрование зашифровать
plaintext cleartext unencrypted незашифрованный; authenticate authentication login аутентификация логин
privilege привилегия; certificate сертификат; random случайный; hash checksum хеш хэш
signature подпись сигнатура; sanitize neutralize санитизация; inject injection инъекция
infinite endless бесконечный; recursion recursive рекурсия; symlink симлинк; large big huge большой огромный
small tiny маленький малый мелкий; long длинный долгий; short короткий краткий; only только; always всегда
never никогда; without без; instead вместо; before перед прежде; after после; first первый сначала
twice double дважды двойной; half половина; many multiple several много несколько
different another разный другой иной; separate independent отдельный независимый
exact verbatim literal точный дословно буквально; explicit явный; obvious очевидный; unknown неизвестный
known know известный знать; plausible правдоподобный; see saw seen notice видеть увидеть заметить видно
look inspect смотреть посмотреть выглядеть; show показать показывать; say said tell told сказать говорить
take took взять брать взял; give gave давать дать дал выдать; use apply использовать применить применять
work работа работать отработать; try attempt попытка пробовать попробовать
remain stay left остаться оставаться оставить; contain include содержать; depend зависеть
affect effect влиять эффект; need require нужно нужен требовать; allow permit разрешить позволять
reject refuse отклонить отвергнуть отказать; increase grow увеличить расти рост
decrease reduce shrink уменьшить сократить снизить; split разделить разбить
convert transform конвертация преобразование преобразовать; extract извлечь извлечение
insert paste вставить вставка; handle handler обработка обработать обработчик; pipeline pipe конвейер пайплайн
batch bulk пачка партия массовый; implement implementation реализация реализовать
refactor rewrite рефакторинг переписать; debug diagnose отладка диагностика диагноз
analysis analyze анализ разобрать; experiment эксперимент опыт; simulate simulation симуляция моделирование
coefficient factor коэффициент множитель; scale масштаб шкала; weight вес; level уровень; quality качество
monitor watch мониторинг следить наблюдение; signal сигнал; event событие; channel канал
marker label tag метка маркер пометка; object объект; class класс; item element элемент пункт; group группа
chunk fragment кусок фрагмент; place location место; root корень корневой; tree дерево; tail end хвост конец
body тело; set набор; author автор; recipient receiver получатель адресат; colleague peer коллега
customer заказчик покупатель; article paper статья; translate перевод перевести; draft черновик
final финальный итоговый; artifact артефакт; behaviour behavior поведение; property attribute свойство атрибут
logic логика; mechanism механизм; approach способ подход; goal target purpose цель целевой
risk danger риск опасный; safe безопасный; production prod прод боевой; dead мертвый; alive live живой
available доступный; unavailable unreachable недоступный; regression регрессия; week неделя; month месяц
year год; yesterday вчера вчерашний; today сегодня; deadline срок дедлайн
"""


@cache
def _meanings() -> dict[str, tuple[str, ...]]:
    meanings: dict[str, tuple[str, ...]] = {}
    for group in _MEANINGS.replace("\n", ";").split(";"):
        words = group.split()
        for root in dict.fromkeys(stem(plain(word)) for word in words):
            meanings[root] = (*meanings.get(root, ()), words[0])
    return meanings


def meanings_of(root: str) -> tuple[str, ...]:
    """The meanings that a stem may have, each named by an English word."""
    return _meanings().get(root, ())
