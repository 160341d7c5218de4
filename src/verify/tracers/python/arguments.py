"""Builds those arguments of a data probe that JSON cannot express, and plants its files."""

from __future__ import annotations

import io
import os

from .attribution import record
from .events import ROOT
from .values import snapshot
from .wrapping import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class UnresolvedError(Exception):
    """The probe names something that does not exist, or that it may not use."""


def build(value: Any) -> Any:
    if isinstance(value, list):
        return [build(item) for item in value]
    if not isinstance(value, dict):
        return value
    if len(value) == 1:
        [(key, inner)] = value.items()
        if key in BUILDERS:
            return BUILDERS[key](build(inner))
    return {key: build(item) for key, item in value.items()}


def plant(files: dict[str, Any]) -> None:
    for name, content in files.items():
        path = os.path.join(ROOT, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if isinstance(content, dict) and "$dir" in content:
            os.makedirs(path, exist_ok=True)
        elif isinstance(content, dict) and "$link" in content:
            if os.path.lexists(path):
                os.unlink(path)
            os.symlink(content["$link"], path)
        elif isinstance(content, dict) and "$sqlite" in content:
            database = _database(content["$sqlite"], path)
            database.commit()
            database.close()
        else:
            with open(path, "wb") as file:
                file.write(_bytes(build(content)))


class Object:
    """Its fields are attributes, and keys too."""

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)

    def get(self, key: str, default: Any = None) -> Any:
        return vars(self).get(key, default)

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __setitem__(self, key: str, value: Any) -> None:
        vars(self)[key] = value

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))


# These return None after MAX_POLLS calls, so that a loop which reads until nothing is left comes to an end.
POLLING_METHODS = ("read", "recv", "next", "pop", "poll", "fetch", "get_token", "get_next", "has_next", "has_more")
MAX_POLLS = 20
polled: dict[str, int] = {}


class Recorder:
    """A fake object that accepts any chain of attributes and calls, and records each call as an event."""

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return Member(self, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return Member(self, "call")(*args, **kwargs)

    def __getitem__(self, key: object) -> Any:
        return vars(self).get(str(key), self)

    def __setitem__(self, key: object, value: object) -> None:
        Member(self, "__setitem__")(key, value)

    def __contains__(self, key: object) -> bool:
        return str(key) in vars(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __await__(self) -> Any:
        """Python cannot await a plain value, so awaiting a recorder gives the recorder."""
        yield from ()
        return self


class Member(Recorder):
    """A link in a chain such as `response.headers.add`."""

    def __init__(self, recorder: Recorder, name: str) -> None:
        self._recorder: Recorder = recorder._recorder if isinstance(recorder, Member) else recorder
        self._name = name

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given = [*args, kwargs] if kwargs else args
        record("collaborator", method=self._name, args=[snapshot(each) for each in given])
        if self._name == "get" and args and isinstance(args[0], str) and args[0] in vars(self._recorder):
            return vars(self._recorder)[args[0]]
        if not self._name.lower().startswith(POLLING_METHODS):
            return self._recorder
        polled[self._name] = polled.get(self._name, 0) + 1
        return self._recorder if polled[self._name] <= MAX_POLLS else None


def _bytes(content: Any) -> bytes:
    if isinstance(content, bytes):
        return content
    text = content if isinstance(content, str) else __import__("json").dumps(content)
    return text.encode("utf-8", "surrogatepass")


def _database(setup: str, path: str = ":memory:") -> Any:
    connection = __import__("sqlite3").connect(path, check_same_thread=False)
    within.run("sql", True, connection.executescript, (setup,), {})
    return connection


BUILDERS: dict[str, Any] = {
    "$b64": lambda text: __import__("binascii").a2b_base64(text),
    "$object": Object,
    "$recorder": lambda fields: Recorder(fields or {}),
    "$stream": lambda content: io.StringIO(content) if isinstance(content, str) else io.BytesIO(_bytes(content)),
    "$path": lambda text: __import__("pathlib").Path(text),
    "$sqlite": _database,
}
