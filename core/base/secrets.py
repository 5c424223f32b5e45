"""Spotting and masking credentials, before text is stored, committed or shown to an advisor."""

import re
from functools import cache

MASK = "***"

_TOKEN_CUES = ("secret", "token", "key", "credential", "токен", "секрет", "ключ")
_KEY_KINDS = ("api", "access", "secret", "private", "account", "signing", "encryption", "master", "license")
_AFTER_A_KEY_KIND = "|".join(f"(?<={kind})|(?<={kind}[ _-])" for kind in _KEY_KINDS)
_TOKEN = (
    rf"(?:secret|token|(?:{_AFTER_A_KEY_KIND})key|credentials?"
    r"|токен\w{0,2}|секрет|ключ[ -]api|(?<=api[ -])ключ)"
)
_PASSWORD_CUES = ("pass", "pw", "парол")
_PASSWORD = (
    r"(?:(?<!no)pass(?:word|wd|phrase)|(?:(?<![a-z])pass(?==)|(?<=_)(?-i:PASS|PW)(?![a-z]))(?!=\d{1,3}\b)"
    r"|(?<=[_;])pwd|парол[ьяеи]м?)"
)
# These often name something else, so only a value that looks random counts.
_WEAK_CUES = ("auth", "_pat", "_salt", "sig=")
_WEAK_NAME = (
    r"(?:(?-i:(?<=_)(?:(?<!PUBLIC_)KEY|AUTH)|_PAT|_SALT)|(?:(?<=[_.])|(?<=require))(?:pass|pwd?)"
    r"|(?<![a-z-])(?-i:[Pp]ass(?:code)?|[Pp]wd?|auth)(?=[\"'*`]{0,2} ?[:=])|(?<=[?&])(?:key|sig)(?==))"
)
# DB_PASSWORD_PROD holds a password. PASSWORD_FILE and TOKEN_LIMIT only say something about one.
_ABOUT = (
    r"(?:file|path|dir|ur[il]|endpoint|name|id|type|kind|env|var|ref|arn|header|field|label|prefix|prompt"
    r"|stdin|command|cmd|helper|store|source|provider|policy|mode|method|auth\w+|reset|enabled|required"
    r"|count|usage|limit|budget|rate|min|max|len|length|size|ttl|timeout|expir\w+|at|scope|version"
    r"|pattern|regex)s?(?-i:(?![a-z]))"
)
_NEXT_WORD = r"(?:[_-]|(?-i:(?<=[a-z])(?=[A-Z])))"
_QUALIFIERS = rf"\d{{0,3}}(?:{_NEXT_WORD}(?!{_ABOUT})[a-z\d]{{1,20}}+){{0,4}}"
# What may close a name: quotes, also escaped ones, Markdown's marks, or a remark such as "(prod)".
_NAME_END = rf"""{_QUALIFIERS}(?:\\?["'`]\]?|\*{{1,2}}|__?)?(?: \([\w -]{{1,20}}\)\*{{0,2}})?"""
_IS = r"[ \t]*(?::=|=>|:(?!:)|=(?!=))(?:(?:\*{1,2}|__?)(?=[ \t]))?[ \t]*"

# A variable, a placeholder, a regex, a mask or a piece of code stands for a secret but is none.
_LITERAL = (
    r"(?![$%<{\[(\\*.]|(?:none|null|true|false|undefined)\b|(?:os|process|self|this|secrets)\.|await "
    r"|[a-z_][\w.]{0,60}\([)\"']|(?-i:[A-Z_]{1,40}_(?:TOKEN|PASSWORD|SECRET|KEY)\b))"
)
_ENCLOSED = (
    rf"""\\"{_LITERAL}([^"\\\n]+)\\"|"{_LITERAL}(?![\s;|)])([^"\n]+)"|'{_LITERAL}(?![\s;|)])([^'\n]+)'"""
    rf"|(?:\*\*)?`{{1,3}}{_LITERAL}(?! )([^`\n]+)`|\*\*{_LITERAL}([^\s*]+)\*\*"
    rf"|[«“]{_LITERAL}([^»”\n]{{1,200}})[»”]"
)
_BARE = rf"""{_LITERAL}((?![«“|>=])(?:[^\s"'`,;&)\\]|\\(?!["']))+)"""
# A long line may have been cut before its closing quote.
_UNCLOSED = rf"""["']{_LITERAL}(\w[^"'\r\n]*+)(?![^\r\n])"""
_VALUE = rf"(?:{_ENCLOSED}|{_BARE}|{_UNCLOSED})"
# After "password:" in prose comes a sentence. Any other plain word could be the password itself.
_NOT_PROSE = (
    r"(?!(?:an?|the|it|its|this|that|we|you|i|is|was|not|no|never|always|use|see|ask|only|if|when|and|or"
    r"|required|optional|missing|empty|wrong|invalid|incorrect|expired|failed|error|unable|cannot|str|string"
    r"|не|нет|он|его|это|в|из|и|или|если|нужен|нужно|надо|только|неверный|пустой|обязателен)"
    r"[.,;:!?)]?(?:\s|$)|[…→—–-]+(?:\s|$))"
)
_HAS_A_DIGIT = r"(?=[^\s\d]{0,60}\d)(?=\S{6})"
_UNLIKE_A_WORD = rf"""(?=\\?["'][^"'\n]{{4}}|[`«“][\w+/=-]{{8,200}}[`»”]|{_HAS_A_DIGIT})"""
# Signs, or a few words that say what it is for. Settings often give the name and the value as two fields.
_JOINT = (
    r"(?: (?:for|of|to|от|для|к|на)(?: [\w.@-]{1,40}){1,3}?)?"
    r"(?: is| was| это|,?\s{1,40}[\"']?value[\"']?|,(?= ?[\"']))?[ \t*:=>|→—–-]{1,8}(?<![^ ]-)"
)
# Letters and digits in one run. A path, a file and a name such as `base64url` do not count.
_LOOKS_RANDOM = (
    r"""(?=\\?["'`«“]?(?![/~.-]|\w:[/\\]|\w{2,8}://|[\w./-]{1,80}\.[a-z]{1,4}\b)(?=[^\s"'`]{8})"""
    r"[\w:+/!@#%^-]{0,40}?[a-z](?!(?:8|16|32|64|128|256|512|25519)(?!\d))\d(?:\d|[a-z!@#][a-z\d]))"
)
_SAME_COMMAND = r"(?:[^\n;|&`]|(?<=\\)\n){0,300}?"


def _option(programs: str, option: str) -> tuple[tuple[str, ...], str]:
    """A short option holds a password only for some programs: `mysql -pX` does, and `mkdir -p X` does not."""
    names = tuple(programs.split(", "))
    program = rf"\b(?:{'|'.join(names)})\w{{0,8}}\b"
    return names, rf"{program}{_SAME_COMMAND} (?-i:{option})(?!-|\d+:\d){_VALUE}"


def _prefixed(prefixes: str, rest: str) -> tuple[tuple[str, ...], str]:
    names = tuple(prefixes.split())
    return names, rf"(?<![a-z\d])((?:{'|'.join(map(re.escape, names))}){rest})"


# Each shape is (cues, pattern). The pattern is tried only where a cue begins, so most text meets no regex.
# Its last matched group is the secret.
_SHAPES = (
    (_PASSWORD_CUES, rf"{_PASSWORD}{_NAME_END}(?:=(?![=>])|{_IS}{_NOT_PROSE}){_VALUE}"),
    (
        _PASSWORD_CUES,
        rf"{_PASSWORD}\**(?: is| was| [—–-]| \|)? +{_HAS_A_DIGIT}(?:{_ENCLOSED}|(?<=\| ){_BARE})",
    ),
    # A few words may say what it is for, and the value may stand on the next line.
    (
        (*_PASSWORD_CUES, *_TOKEN_CUES),
        rf"(?:{_PASSWORD}|{_TOKEN}){_NAME_END}"
        rf"(?: (?:for|of|to|от|для|к|на)(?: [\w.@-]{{1,40}}){{1,3}}\**{_IS}"
        rf"|:[ \t]*\r?\n[ \t]*(?=\S+[^\s:][ \t]*(?![^\r\n])))"
        rf"(?=\S{{0,60}}[^\W\d]){_HAS_A_DIGIT}{_VALUE}",
    ),
    (
        (*_PASSWORD_CUES, *_TOKEN_CUES, *_WEAK_CUES),
        rf"(?:{_PASSWORD}|{_TOKEN}|{_WEAK_NAME}){_NAME_END}{_JOINT}{_LOOKS_RANDOM}{_VALUE}",
    ),
    (("login ",), rf"login \S{{1,100}}\s+password +{_HAS_A_DIGIT}{_BARE}"),
    (("setx ",), rf"setx +\w{{0,60}}?(?:{_PASSWORD}|{_TOKEN}){_QUALIFIERS} +{_VALUE}"),
    _option("gh secret set", "(?:--body[ =]|-b )"),
    (_TOKEN_CUES, rf"{_TOKEN}{_NAME_END}(?:=(?![=>]|\d{{1,5}}\b)|{_IS}{_UNLIKE_A_WORD}){_VALUE}"),
    (("_key",), rf"(?-i:_KEY){_NAME_END}{_IS}[\"'`]?{_HAS_A_DIGIT}([a-z\d+/=]{{20,}})"),
    ((*_PASSWORD_CUES, *_TOKEN_CUES), rf"(?:{_PASSWORD}|{_TOKEN})>{_LITERAL}([^\s<]{{1,200}})</"),
    (
        ("--", " -pass", " -storepass", " -keypass", "aws_", ":_auth"),
        rf"(?:[ -]-(?:\w{{1,12}}-){{0,2}}(?<!no-)(?<!with-)"
        r"(?:password|passphrase|storepass|keypass|token|api-key|secret)"
        rf"|aws_secret_access_key|:_authtoken) +(?!-){_UNLIKE_A_WORD}{_VALUE}",
    ),
    (
        ("identified by", "with password", " password '", "securestring"),
        r"(?:identified by|with password|(?-i: PASSWORD)|securestring(?: -string)?)"
        rf" +(?=[\"'])(?:{_ENCLOSED})",
    ),
    _option("mysql, mariadb, 7z, unrar", "-p"),
    _option("mongo, docker login, podman login, az login, registry login, oc login", "-p *"),
    _option("sqlcmd, zip, unzip, mosquitto", "-P *"),
    _option("ldap", "-w *"),
    _option("openssl", r"-pass\w{0,4} +[\"']?pass:"),
    _option("sqlplus, sqlldr, expdp, impdp", r"\w{1,30}/(?=[^\s/]{1,100}@)"),
    _option("smbclient", r"-U *[^\s%]{1,100}%"),
    _option("redis-cli", "-a +"),
    (("sshpass",), rf"sshpass +-p *{_VALUE}"),
    (
        ("echo ", "printf "),
        rf"(?:echo(?: -n)?|printf(?: [\"']?%s(?:\\n)?[\"']?)?) +(?=[^\n|]{{1,200}}\|(?!\|){_SAME_COMMAND}"
        rf"(?:--password-stdin|--with-token|sudo (?-i:-S)\b))(?!-){_VALUE} *\|",
    ),
    (("curl",), rf"\bcurl\b{_SAME_COMMAND} (?:-u *|--user[ =]+)[\"']?[^\s:]{{1,100}}:{_BARE}"),
    (("://",), rf"://[^\s:/@]{{0,200}}:{_LITERAL}(?!\d+/)([^\s`]{{1,200}})@(?=[\w\[])"),
    (("://",), rf"://{_HAS_A_DIGIT}([\w-]{{20,200}})@"),
    (("hooks.slack.com/", "/api/webhooks/"), r"[\w./]{1,30}/(?:\w{1,30}/){1,2}([\w-]{20,})"),
    (
        ("bearer ", "authorization"),
        rf"\b(?:bearer|authorization[\"']?: *[\"']?(?:basic|token)) +`?{_LITERAL}"
        r"(?=\S{0,60}[\d=]|\S{20})([\w.~+/=-]{8,})",
    ),
    (("authorization",), rf"authorization[\"']?: *[\"']?(?:bearer|basic|token) +{_HAS_A_DIGIT}{_BARE}"),
    (("cookie: ",), rf"cookie: [\w.-]{{1,60}}={_LITERAL}{_HAS_A_DIGIT}([^\n\"'`\\]{{12,}})"),
    (
        ("-----begin ",),
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----"
        r"[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----|\Z))",
    ),
    _prefixed("gh", r"[pousr]_[\w-]{16,}"),
    _prefixed("xox", r"[abprs]-[\w-]{16,}"),
    _prefixed("github_pat_ glpat- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ pypi-age", r"[\w-]{16,}"),
    _prefixed("sk- hf_ npm_", r"(?=[\w-]{0,60}\d|(?-i:[\w-]{0,60}[a-z][A-Z]))[\w-]{20,}"),
    (("akia", "asia", "aiza"), r"(?-i:\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}))"),
    ((":aa",), r"(?<=\d{8}):(?-i:(AA[\w-]{33}))"),
    (("eyj",), r"(?-i:(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}))"),
)
_PATTERNS_BY_CUE = {
    cue: [pattern for cues, pattern in _SHAPES if cue in cues] for cues, _ in _SHAPES for cue in cues
}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _spans(text: str) -> list[tuple[int, int]]:
    """Where the secrets are, in order. They may overlap."""
    # "İ" is the one letter that lower() makes longer, which would shift every position after it.
    lowered = text.replace("İ", "i").lower()
    spans = []
    for cue in filter(lowered.__contains__, _PATTERNS_BY_CUE):
        for pattern in map(_compiled, _PATTERNS_BY_CUE[cue]):
            position = lowered.find(cue)
            while position >= 0:
                if found := pattern.match(text, position):
                    spans.append(found.span(found.lastindex or 0))
                position = lowered.find(cue, found.end() if found else position + 1)
    return sorted(spans)


def mask(text: str) -> str:
    pieces, done = [], 0
    for start, end in _spans(text):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def find_secrets(text: str) -> set[str]:
    return {text[start:end] for start, end in _spans(text)}
