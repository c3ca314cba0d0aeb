"""How a bot is started: from its file, or by a command that is split as a shell would split it."""

# ruff: noqa: PTH111, PTH113 - Path's own can raise, on a name that is too long for one

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import list2cmdline

from p2pfleet.failure import Misuse
from p2pfleet.system.process_group import Command

KINDS = "A bot's file is .py, .js, .java, .jar or an executable."

_PYTHON = [sys.executable, "-B"]
# Does what `python -m FOLDER` does from the folder above, but stays in the bot's own folder, and
# also finds the modules there by their bare names.
_RUN_PACKAGE = (
    "import os, runpy, sys; above, package = os.path.split(os.getcwd()); "
    "sys.path = [above, *sys.path, os.getcwd()]; "
    "runpy.run_module(package + '.__main__', run_name='__main__', alter_sys=True)"
)
_RUNNERS = {
    ".py": _PYTHON,
    **{suffix: ["node"] for suffix in (".js", ".mjs", ".cjs")},
    ".java": ["java"],
    ".jar": ["java", "-jar"],
}
# A script, or a program for Linux or macOS. The permission to run says too little: a zip file
# loses it, and a USB stick gives it to every file.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0\2")
_PARTS_OF_PROGRAMS = (".o", ".so", ".dylib")  # which start in the same way


def is_bot_file(path: Path) -> bool:
    return os.path.isfile(path) and (path.suffix.lower() in _RUNNERS or _is_program(path))


def file_command(path: Path) -> Command:
    """Return the command that runs a bot's file in its own folder.

    Raises `Misuse` if this machine cannot run it.
    """
    path = path.absolute()
    if path.name == "__main__.py" and _can_name_a_package(path.resolve().parent.name):
        return Command([*_PYTHON, "-P", "-c", _RUN_PACKAGE], path.resolve().parent)
    program, *options = _RUNNERS.get(path.suffix.lower(), [None])
    if not program:
        if not os.access(path, os.X_OK):
            raise Misuse(f"{path.name} is not marked as executable.", "Run chmod +x on it.")
        return Command([str(path)], path.parent)
    if not (found := shutil.which(program)):
        raise Misuse(f"{path.name} needs {program}, which is not installed, or not on the PATH.")
    return Command([os.path.abspath(found), *options, str(path)], path.parent)  # noqa: PTH100


def _can_name_a_package(name: str) -> bool:
    return "." not in name and name not in sys.stdlib_module_names


def other_java_source(command: Command) -> Path | None:
    """Return a second source file that the command's `.java` file refers to, if there is one."""
    if not command.folder or (main := Path(command.words[-1])).suffix.lower() != ".java":
        return None
    with suppress(OSError):
        words = set(re.findall(r"\w+", main.read_text("utf-8", "replace"))) - {main.stem}
        sources = sorted([*command.folder.glob("*.java"), *command.folder.glob("*/*.java")])
        return next((source for source in sources if source.stem in words), None)
    return None


def parse_command(text: str) -> Command:
    """Read a bot's file or a program, with any arguments. Raises `Misuse` if it cannot start."""
    rest: list[str] | str
    if os.path.isfile(first := os.path.expanduser(text.strip())):
        rest = []
    elif sys.platform == "win32":
        words = re.fullmatch(r'\s*(?:"([^"]*)"|(\S*))(.*)', text, re.DOTALL)
        assert words
        first, rest = words[1] or words[2] or "", words[3]
    else:
        try:
            first, *rest = map(os.path.expanduser, shlex.split(text) or [""])
        except ValueError as error:
            raise Misuse(f"Cannot read the command {text}: {str(error).lower()}.") from error
    start, folder = _find(first)
    return Command(list2cmdline(start) + rest if isinstance(rest, str) else [*start, *rest], folder)


def _find(word: str) -> Command:
    if not word:
        raise Misuse("A bot's command is empty.", "Give its file, such as bot.py.")
    found = shutil.which(word)
    if found and (Path(found).suffix.lower() not in _RUNNERS or _is_program(Path(found))):
        return Command([found])
    if is_bot_file(Path(word)):
        return file_command(Path(word))
    if os.path.isfile(word):
        raise Misuse(f"{word} cannot be run.", f"{KINDS} For any other, give a command.")
    raise Misuse(
        f"There is no file or program called {word}.",
        "A bot's file is enough, as in bot.py. In a command, a path with spaces needs quotes.",
    )


def _is_program(path: Path) -> bool:
    if sys.platform == "win32":
        return path.suffix.lower() in (".exe", ".bat", ".cmd")
    with suppress(OSError), path.open("rb") as file:
        return path.suffix not in _PARTS_OF_PROGRAMS and file.read(8).startswith(_PROGRAM_STARTS)
    return False
