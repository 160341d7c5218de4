"""Reads the order (what to run) from standard input, and writes a limited number of events to descriptor 3.

Each line starts with the order's seal, a secret that tells it from lines that the traced code writes.
"""

from __future__ import annotations

import os
import sys
from _json import encode_basestring_ascii, make_scanner
from _thread import RLock
from os import write

# Importing `typing` would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_EVENTS_PER_TYPE = 500
MAX_BYTES = 3 << 20
UNBOUNDED = ("start", "call", "return", "exception", "lines", "unresolved", "route", "response", "done")


class _DecoderSettings:
    """The settings that the JSON scanner in C needs. Importing `json` would also load `re` and `enum`."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_settings: Any = _DecoderSettings
order: dict[str, Any] = make_scanner(_settings)(sys.stdin.buffer.read().decode().strip(), 0)[0]
ROOT: str = os.path.realpath(order["root"])
CANARY: str = order["canary"]
TARGET_FILE: str = os.path.realpath(os.path.join(ROOT, order["target"]["file"]))
PROBE_FILE: str = os.path.join(ROOT, order["script"]["name"]) if order.get("script") else ""

dropped: set[str] = set()
_seal: str = order.pop("seal")
_lock = RLock()
_counts: dict[tuple[str, bool, bool], int] = {}
_bytes = [0, 0]
os.set_inheritable(3, False)


def emit(kind: str, in_target: bool = False, at: str | None = None, /, **fields: object) -> None:
    """Events with the canary have a budget of their own, so that a flood of others cannot crowd them out."""
    event = {"type": kind, "inTarget": in_target, "at": at, **fields}
    text = encode({key: value for key, value in event.items() if value is not None or key == "value"})
    has_canary = CANARY in text
    with _lock:
        if kind not in UNBOUNDED:
            key = (kind, in_target, has_canary)
            _counts[key] = _counts.get(key, 0) + 1
            if _counts[key] > MAX_EVENTS_PER_TYPE or _bytes[has_canary] > MAX_BYTES:
                dropped.add(kind)
                return
            _bytes[has_canary] += len(text)
        line = f"{_seal} {text}\n".encode()
        while line:
            line = line[write(3, line) :]


def encode(value: object) -> str:
    """Not `json.dumps`, which the traced code can reconfigure."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode(key)}:{encode(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([encode(item) for item in value]) + "]"
    return "null" if value is None else repr(value).lower()


def in_workspace(path: object) -> bool:
    return isinstance(path, str) and path.startswith(ROOT + "/") and "/site-packages/" not in path
