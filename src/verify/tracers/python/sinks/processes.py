"""Started processes, with the command line where one is a shell."""

from __future__ import annotations

from os import fsdecode
from os.path import basename

from ..attribution import record
from ..values import clip
from ..wrapping import observe, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash")


def install() -> dict[str, Any]:
    # `subprocess` may go on to call `posix_spawn`.
    observe("subprocess:Popen._execute_child", lambda *_: None, operation="process")
    return {
        "subprocess.Popen": lambda _program, argv, *_: _started(argv),
        "os.system": lambda command: _started(["/bin/sh", "-c", command]),
        "os.exec": lambda _program, argv, _env: _started(argv),
        "os.posix_spawn": _spawned,
    }


def _spawned(_program: Any, argv: Any, _env: Any) -> None:
    if not within.operations.get("process"):
        _started(argv)


def _started(given: Any) -> None:
    argv = [clip(fsdecode(each)) for each in (given if isinstance(given, (list, tuple)) else [given])[:1000]]
    record("process", argv=argv, shell=_command_line(argv))


def _command_line(argv: list[str]) -> str | None:
    words = argv[1:] if basename(argv[0]) in ("env", "sudo", "busybox") else argv
    if not words or basename(words[0]) not in SHELLS:
        return None
    for index, word in enumerate(words[1:-1], 1):
        if not word.startswith(("-", "+")) and not words[index - 1].endswith("o"):
            break
        if word.startswith("-") and not word.startswith("--") and "c" in word:
            return words[index + 1]
    return None
