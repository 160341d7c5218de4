"""File operations. An audit event comes before the operation, so it takes a wrapper to see whether it succeeded."""

from __future__ import annotations

import os
from os import fsdecode, readlink, stat
from os.path import exists, join, lexists, realpath, split

from ..attribution import record
from ..values import clip
from ..wrapping import observe, safely, within, wrap
from .logs import follow_log_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each function of `os`: its operation, and the names of its leading parameters.
OPERATIONS = {
    "remove": "delete path",
    "unlink": "delete path",
    "rmdir": "delete path",
    "mkdir": "mkdir path",
    "chmod": "chmod path",
    "fchmod": "chmod fd",
    "listdir": "list path",
    "scandir": "list path",
    "truncate": "write path",
    "rename": "rename src dst",
    "replace": "rename src dst",
    "link": "link src dst",
    "symlink": "link src dst",
}


def install() -> dict[str, Any]:
    # The usual mask, so that the modes of new files do not depend on who runs the probe.
    os.umask(0o022)
    wrap("io:open", _around(_stream))
    observe("io:open", follow_log_file, after=True)
    vars(__import__("builtins"))["open"] = __import__("io").open
    vars(__import__("_io"))["open"] = __import__("io").open
    wrap("os:open", _around(_descriptor))
    for name, shape in OPERATIONS.items():
        wrap(f"os:{name}", _around(_operation(name, *shape.split())))
    return {"open": _unwrapped_open, "sqlite3.connect": _database}


def _around(describe: Any) -> Any:
    def around(call: Any, args: Any, kwargs: Any) -> Any:
        event = safely(describe, *args, **kwargs)
        if not event:
            return within.run("file", True, call, args, kwargs)
        ok = False
        try:
            result = within.run("file", True, call, args, kwargs)
            ok = True
            return result
        finally:
            safely(_record, event, ok)

    return around


def _record(event: dict[str, Any], ok: bool) -> None:
    changes = ok and event["op"] in ("write", "chmod", "mkdir") and exists(event["real"])
    record("file", **event, ok=ok, mode=stat(event["real"]).st_mode & 0o7777 if changes else None)


def _stream(file: Any, mode: str = "r", *_: Any, opener: Any = None, **__: Any) -> Any:
    # An opener's own `os.open` knows the real name and flags.
    if isinstance(file, int) or opener:
        return None
    return _opening(file, bool(set(mode) & set("wax+")), "x" in mode)


def _descriptor(path: Any, flags: int, mode: int = 0, *, dir_fd: int | None = None) -> Any:
    if flags & os.O_TMPFILE == os.O_TMPFILE:
        return None
    return _opening(path, bool(flags & WRITING), bool(flags & os.O_EXCL), dir_fd)


def _opening(path: Any, writes: bool, exclusive: bool, folder: int | None = None) -> dict[str, Any]:
    event = _event("write" if writes else "read", path, folder)
    return {**event, "exclusive": exclusive} if writes else event


def _operation(name: str, op: str, *parameters: str) -> Any:
    def describe(*args: Any, **kwargs: Any) -> Any:
        given = {**dict(zip(parameters, args)), **kwargs}
        path = given.get(parameters[-1])
        folder = given.get("dir_fd", given.get("dst_dir_fd"))
        event = _event(op, "." if path is None else path, folder, follow=op not in ("delete", "rename", "link"))
        if name == "symlink":
            event["from"] = realpath(join(split(event["real"])[0], fsdecode(given["src"])))
        elif "src" in given:
            event["from"] = _event(op, given["src"], given.get("src_dir_fd"), follow=False)["real"]
        return event

    return describe


def _event(op: str, path: Any, folder: int | None = None, follow: bool = True) -> dict[str, Any]:
    """Deleting, renaming and linking act on a symbolic link itself, not on its target, so they do not `follow`."""
    name = readlink(f"/proc/self/fd/{path}") if isinstance(path, int) else fsdecode(path)
    full = name if folder is None else join(readlink(f"/proc/self/fd/{folder}"), name)
    if "\0" in full or len(full) > 4096:
        return {"op": op, "path": clip(name), "real": clip(os.path.abspath(full)), "existed": False}
    parent, last = split(full)
    real = realpath(full) if follow or last in ("", ".", "..") else join(realpath(parent), last)
    return {"op": op, "path": clip(name), "real": real, "existed": lexists(full)}


def _unwrapped_open(path: Any, _mode: Any, flags: int) -> None:
    """`io.FileIO` and code in C get past the wrappers, so the outcome is predicted from the permissions."""
    if within.operations.get("file") or isinstance(path, int):
        return
    event = _descriptor(path, flags)
    if event and event["existed"]:
        allowed = os.access(event["real"], os.W_OK if flags & WRITING else os.R_OK)
        _record(event, allowed and not flags & os.O_EXCL)
    elif event:
        _record(event, bool(flags & os.O_CREAT) and os.access(split(event["real"])[0], os.W_OK))


def _database(path: Any) -> None:
    if fsdecode(path) not in ("", ":memory:") and not fsdecode(path).startswith("file:"):
        _unwrapped_open(path, None, os.O_RDWR | os.O_CREAT)
