"""The parts that paths are joined from, since the joined path may not show which folder was escaped."""

from __future__ import annotations

from os import fsdecode
from sys import _getframe

from ..attribution import record
from ..events import CANARY, in_workspace
from ..values import clip
from ..wrapping import observe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNPACKERS = ("tarfile", "zipfile", "shutil")


def install() -> dict[str, Any]:
    for name in ("join", "normpath", "abspath", "realpath"):
        observe(f"posixpath:{name}", _joined)
    for name in ("__truediv__", "joinpath"):
        observe(f"pathlib:PurePath.{name}", _joined)
    return {}


def _joined(*given: Any, **_: Any) -> None:
    # Above this function are `safely`, `around` and the wrapper.
    caller = _getframe(4)
    if not in_workspace(caller.f_code.co_filename) and caller.f_globals.get("__name__") not in UNPACKERS:
        return
    parts = [clip(fsdecode(part)) for part in given]
    if any(".." in part or CANARY in part for part in parts) or any(part.startswith("/") for part in parts[1:]):
        record("path", parts=parts)
