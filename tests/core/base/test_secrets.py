import pytest

from lessonloop.core.base.secrets import find_secrets, mask
from support.shared import shared_file
from support.site import git, run, run_json


@pytest.mark.parametrize(
    "text",
    [
        *("postgres://app:FAKEpw@db/x", "DB_PASSWORD=FAKEpw", '{"api_key": "FAKE pw"}', "пароль: FAKEpw"),
        *("Bearer FAKE1234567", "curl -u me:FAKEpw x", "--token FAKE123", "ghp_" + "FAKE" * 6),
        "-----BEGIN PRIVATE KEY-----\nFAKE\n-----END PRIVATE KEY-----",
        # In Markdown, or in other quotes.
        *("password: `FAKEpw`", "пароль: `FAKEpw`", "**Password:** FAKEpw", "**Password**: FAKEpw"),
        *("`password`: `FAKEpw`", "Password: **FAKEpw**", "**Пароль:** «FAKEpw»", "*password:* FAKEpw"),
        *(
            "token: `FAKEtokenvalue`",
            "**API key:** FAKE123",
            "| password | FAKE123 |",
            "password is `FAKE123`",
        ),
        *(r"{\"password\": \"FAKEpw\"}", "'password' => 'FAKEpw'", "<password>FAKEpw</password>"),
        *(
            "Password (prod): FAKEpw",
            'env["PASSWORD"] = "FAKEpw"',
            "İİİ password=FAKEpw",
            "API-ключ: FAKE123",
        ),
        # A long line was cut before its closing quote.
        *('PASSWORD="two FAKE …', "mysql -p'FAKE pw", '{"api_key": "FAKEpw\r\nnext'),
        # Words or a line end come before the value.
        *("Пароль от базы: FAKE123", "password for the staging db: `FAKE123`", "Токен для CI = FAKE123"),
        *("password:\n  FAKE123\nuser: me", "machine h login me password FAKE123", "setx API_TOKEN FAKEpw"),
        *("gh secret set DEPLOY --body FAKEpw", "Authorization: Bearer FAKE12"),
        # The name goes on.
        *(
            "DB_PASSWORD_PROD=FAKEpw",
            "SECRET_KEY_BASE=FAKEpw",
            "API_KEY_2=FAKEpw",
            "GH_TOKEN_READ_ONLY=FAKEpw",
        ),
        *("dbPasswordProd: FAKEpw", "SMTP_PASS: FAKEpw", "PASSWORD2=FAKEpw", "STRIPE_KEY=" + "FAKE1" * 5),
        # A program's own option.
        *("mysql -pFAKEpw", "mysqldump -u root -p'FAKE pw' db", "sshpass -p FAKEpw ssh x", "7z x -pFAKEpw a"),
        *("docker login -u me -p FAKEpw", "redis-cli -h x -a FAKEpw", "sqlcmd -U sa -P FAKEpw"),
        *("x --client-secret FAKE123", "Connect -Password 'FAKEpw'", "CREATE USER a IDENTIFIED BY 'FAKEpw'"),
        *("https://" + "FAKE1" * 5 + "@host/a", "Cookie: session=FAKE1234567890; a=b"),
        # Any short joint will do before a value that is unlike a word, and so will a shorter name.
        *("APP_KEY=base64:FAKE12ab34", "db_pass: FAKE12ab", "pwd: FAKE12ab", "DB_PW=FAKE12ab"),
        *("REDISCLI_AUTH=FAKE12ab", "BASIC_AUTH=admin:FAKE12ab", '{"auth": "FAKE12ab"}', "GH_PAT=FAKE12ab"),
        *("пароль — FAKE12ab", "password for admin is `FAKE12ab`", "the token was FAKE12ab."),
        *("ENV DB_PASSWORD FAKE12ab", "set -x API_TOKEN 'FAKE12ab'", "requirepass FAKE12ab"),
        *("- name: DB_PASSWORD\r\n  value: FAKE12ab", '<add key="ApiKey" value="FAKE12ab"/>'),
        *('{"name": "API_TOKEN", "value": "FAKE12ab"}', 'setenv("DB_PASSWORD", "FAKE12ab")'),
        *("https://h/a?b=1&sig=FAKE12ab", "ALTER USER a PASSWORD 'FAKEpw'", "ENV DB_PASSWORD FAKE_p4ss!"),
        *("DB_PW=FAKEpw", "db_pass: FAKE2024"),
        # The program tells what it is.
        *("echo FAKEpw | docker login -u me --password-stdin", "printf '%s' 'FAKE pw' | sudo -S ls"),
        *("openssl rsa -passin pass:FAKEpw", "sqlplus -s me/FAKEpw@db", "ldapsearch -D cn=a -w FAKEpw"),
        *("zip -r -P FAKEpw a.zip b", "smbclient -U me%FAKEpw //h/s"),
    ],
)
def test_masked(text):
    assert "FAKE" not in mask(text) and "***" in mask(text)
    assert find_secrets(mask(text)) == set()


@pytest.mark.parametrize(
    "text",
    [
        *(
            "It asked for a password: the prompt hung.",
            "password: required",
            "error: 1Password: failed to start",
            "Спросил пароль: не ввёл.",
        ),
        *("The token: a word.", "max_tokens=4096", "TOKEN=$TOKEN", "password = os.environ['X']"),
        *("http://localhost:8080/a@b", "git@host:a/b.git", "sk-learn-is-not-a-package-name", "token == 5"),
        *("mkdir -p a/b", "mysql -p shop", "mysql -P3306", "mysql -e x && cp -pr a b", "ssh -p 22 host"),
        *("docker run -p 80:80 mongo", "docker run --name mysql -p3306:3306 x", "sshpass -e ssh -p 22 x"),
        *("docker run --name mongo -p 27017:27017 x", "docker login --password-stdin", "git log -p"),
        *("PASSWORD_FILE=/run/pw", "TOKEN_URL=https://a/b1", "token_limit=4096", "tokenizer=gpt2", "PASS=0"),
        *("--- PASS: TestCart (0.01s)", "NOPASSWD:ALL", "token: `GITHUB_TOKEN`", "token=get_token()"),
        *(
            'grep "password=" a | grep "b"',
            "Both `password=` and `token=` are.",
            "sort --key=2",
            "Token::new",
        ),
        *("TestTokenUsage: 12.345ms", "go test ./secret-store 2>&1", "gh auth login --with-token <a1.txt"),
        *("Пароль от базы: спроси у админа.", "password:\n  sha256:\n", "Token for the run: 2026-01-02"),
        *("password:\n  minLength1: 8", "the login and password fields", "setx PATH C:/bin"),
        *('print("password:", name)', "url = 'password=' + name"),
        *("pwd: /home/op/build2026x", "PWD=C:/work/a1b2c3d4", "--- PASS: TestSha256Sum", "bypass: a1b2c3d4"),
        *("the token is base64url", "password: see docs", "token — Uint8Array", "secret notes2026a1.txt"),
        *("PUBLIC_KEY=a1b2c3d4e5", "TOKEN_ID a1b2c3d4e5", "author: a1b2c3d4e5", "auth a1b2c3d4e5"),
        *("- name: DB_PASSWORD\n  valueFrom: a1b2c3d4", "ENV DB_PASSWORD $FROM_2_ARGS", "token\na1b2c3d4e5"),
        *('echo "$PW" | docker login --password-stdin', "echo y | sudo apt -S", "echo done || sudo -S ls"),
        *("openssl rsa -passin env:PW", "sqlplus / as sysdba", "ldapsearch -W -b dc=a", "gzip -P a"),
        *("private key secp256k1", "signing key | Ed25519-based", "token e2e-tests", "first_pass: true"),
    ],
)
def test_prose_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("name", ["error-classes.ru.md", "pitfalls.ru.md", "project-incidents.ru.md"])
def test_no_false_alarm_in_the_real_samples(name):
    assert find_secrets(shared_file(f"samples/{name}").read_text("utf-8-sig")) == set()


@pytest.mark.parametrize("choice", ["trash", "local", "class --class 1", "doctrine --topic db --class 1"])
def test_masked_in_every_file_and_commit(site, choice):
    (lesson,) = site.append("postgres://app:FAKEpw@db/x refused us")
    run_json("sort", lesson.id, *choice.split())
    holders = [path for path in site.root.rglob("*") if path.is_file() and b"FAKEpw" in path.read_bytes()]
    assert holders == [site.inbox_path()]
    if "--class" in choice:
        history = git(site.references, "log", "-p")
        assert "app:***@db" in history and "FAKEpw" not in history


def test_only_the_secret_is_taken():
    assert (
        mask("**Password:** `a1` and mysql -ub -pc2 shop") == "**Password:** `***` and mysql -ub -p*** shop"
    )
    assert mask(r'hint = "x \"password=a1\" y"') == r'hint = "x \"password=***\" y"'


def test_a_title_cut_at_a_mask_does_not_hold_the_commit_back(site):
    (lesson,) = site.append("x" * 47 + " password=FAKEpw " + "y" * 80)
    assert run_json("sort", lesson.id, "doctrine", "--topic", "db")["commit"]


def test_a_token_in_the_path_of_a_hook_is_masked(site):
    run_json(
        "class", "measure", "1", "--strength", "hook", "--scope", "class", "--external", "x --token FAKE123"
    )
    shown = run("class", "show", "1").stdout
    run_json("class", "replace", "1", stdin=shown.replace("***", "FAKE456 --all"))
    assert "x --token *** --all" in git(site.references, "log", "-p")
    assert not [path for path in site.root.rglob("*") if path.is_file() and b"FAKE" in path.read_bytes()]
