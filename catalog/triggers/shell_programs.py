"""What we know of programs: which ones run another command, and which take options before their verb."""

from lessonloop.catalog.triggers.shell import is_assignment, program_of

# For each wrapper: how many words stand between its options and the command, and its options that take
# a value. Any other option is taken to be a switch.
_WRAPPERS = {
    "sudo|doas|gsudo": (0, "-u -g -h -p -C -D -R -T -U --user --group --host --chdir"),
    "env|cross-env|dotenv": (0, "-u -C -e -f -v --unset --chdir"),
    "command|builtin|exec|nohup|setsid|time|busybox|caffeinate|winpty|call|corepack": (0, ""),
    "sail|ddev|ddev exec|lando|rtk|start|microk8s|k3s": (0, ""),
    "nice|ionice|stdbuf": (0, "-n -c -i -o -e"),
    "timeout|gtimeout|flock|chroot": (1, "-s -k -w --signal --kill-after"),
    "xargs|parallel": (0, "-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter"),
    "watch": (0, "-n --interval"),
    "ssh": (1, "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W"),
    "sshpass": (0, "-p -f"),
    "wsl": (0, "-d -u --distribution --user --cd"),
    "npx|bunx|pnpx|npm exec|npm run|pnpm exec|pnpm dlx|pnpm run|yarn dlx|yarn exec|yarn run|bun x|bun run": (
        0,
        "-p -w -C -F --package --workspace --prefix --filter --dir --cwd",
    ),
    "pnpm|yarn|bun": (0, "-C -F --filter --dir --cwd"),
    "yarn workspace|direnv exec|aws-vault exec": (1, ""),
    "uvx|uv run|pipx run|poetry run|pipenv run|pdm run|hatch run|pixi run|conda run|bundle exec": (
        0,
        "-n -p -e --name --with --from --python --project --directory --package --env-file --extra --group",
    ),
    "python|py|php|node|ruby|tsx": (0, "-X -W -d -r --require --import"),
    "docker exec|podman exec|docker compose exec|docker-compose exec": (1, "-u -w -e --user --workdir --env"),
    "docker run|podman run|docker compose run|docker-compose run": (
        1,
        "-u -w -e -v -p --user --workdir --env --env-file --volume --mount --name --network --platform",
    ),
    "heroku run|railway run|doppler run|op run|infisical run": (0, "-a -c -p -e --app --config --project"),
}
_WRAPPER_BY_NAME = {name: entry for names, entry in _WRAPPERS.items() for name in names.split("|")}
_RUN_AFTER_DASHES = ("kubectl exec", "oc exec", "mise exec", "mise x")
RUN_ELSEWHERE = (
    "ssh",
    "sudo",
    "doas",
    "wsl",
    "docker",
    "docker-compose",
    "podman",
    "kubectl",
    "oc",
    "heroku",
)
"""The wrappers that do not hand the shell's environment on."""
_CODE_FLAGS = {"python": ("-c",), "py": ("-c",), "php": ("-r",), "node": ("-e", "--eval"), "ruby": ("-e",)}

# Programs whose own options may stand before the verb, with those of the options that take a value.
_LEADING_OPTIONS = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "docker|podman": "-H -c -l --host --context --config --log-level",
    "docker compose|podman compose|docker-compose|podman-compose": (
        "-f -p --file --project-name --project-directory --profile --env-file"
    ),
    "kubectl|oc|helm": "-n -s --namespace --context --kube-context --kubeconfig --cluster --server --as",
    "aws|gcloud|gsutil|az": "--profile --region --endpoint-url --output --project --account --subscription",
    "terraform|tofu|terragrunt|pulumi": "-C -s --cwd --stack",
    "npm|pnpm|yarn|bun": "-w -C -F --workspace --prefix --filter --dir --cwd",
    "supabase|alembic|uv|poetry|cargo|make|gh": "-c -C -R --workdir --config --directory --project --repo",
}
_LEADING_BY_NAME = {name: valued for names, valued in _LEADING_OPTIONS.items() for name in names.split("|")}
_LONGEST_NAME = 3


def program_name(word: str) -> str:
    """In lower case, without its folder, its Windows ending, or a package's version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().lstrip("@").partition("@")[0]
    return name.removesuffix(".exe").removesuffix(".cmd")


def with_verb_first(words: list[str]) -> list[str]:
    """`git -C shop clean -f` becomes `git clean -f -C shop`."""
    verbs, rest, options = words[:1], words[1:], []
    while rest and (valued := _LEADING_BY_NAME.get(" ".join(verbs))) is not None:
        at = _after_options(rest, valued)
        options += rest[:at]
        verbs, rest = verbs + rest[at : at + 1], rest[at + 1 :]
    return verbs + rest + options


def command_name(words: list[str]) -> str:
    """The program, with its verb if it is one that has verbs. `words` have the verb first."""
    return " ".join(words[:2] if words[0] in _LEADING_BY_NAME else words[:1])


def wrapped_command(words: list[str]) -> list[str]:
    """The command that a wrapper such as `sudo` or `npx` runs. Empty if `words` run no other command."""
    ordered = with_verb_first(words)
    names = [program_of(words[0]), *ordered[1:_LONGEST_NAME]]
    if " ".join(names[:2]) in _RUN_AFTER_DASHES:
        return words[words.index("--") + 1 :] if "--" in words else []
    for length in range(len(names), 0, -1):
        name = " ".join(names[:length])
        if name in _WRAPPER_BY_NAME:
            start = words.index(names[length - 1], 1) + 1 if length > 1 else 1
            return _command_of(name, words[start:])
    return []


def _command_of(wrapper: str, arguments: list[str]) -> list[str]:
    skipped, valued = _WRAPPER_BY_NAME[wrapper]
    at = _after_options(arguments, valued)
    options, command = arguments[:at], arguments[at + skipped :]
    if skipped:
        command = command[_after_options(command, valued) :]
    # These only look a program up, remove a package, or work in a container that shares no files.
    if wrapper == "command" and "-v" in options:
        return []
    if wrapper in ("pnpm", "yarn", "bun") and command[:1] == ["rm"]:
        return []
    if wrapper in ("docker run", "podman run"):
        return command if any(each.startswith(("-v", "--volume", "--mount")) for each in options) else []
    return [] if inline_code([wrapper, *arguments]) else command


def inline_code(words: list[str]) -> str:
    """The code in `python -c CODE` and its like."""
    flags = _CODE_FLAGS.get(program_of(words[0]), ())
    return next((words[at + 1] for at, word in enumerate(words[:-1][:3]) if word in flags), "")


def _after_options(words: list[str], valued: str) -> int:
    """The place of the first word that is no option, no option's value and no `NAME=value`."""
    at, takes_value = 0, valued.split()
    while at < len(words) and (words[at].startswith("-") or is_assignment(words[at])):
        at += 2 if words[at] in takes_value else 1
    return at
