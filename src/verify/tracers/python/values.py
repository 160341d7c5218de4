"""Turns objects into the `Value` of `trace.ts`, through built-in descriptors only: no traced code runs."""

from __future__ import annotations

from _collections import deque  # type: ignore[import-not-found]
from _io import BytesIO, StringIO
from itertools import islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_TEXT = 64 * 1024
MAX_DEPTH = 8
MAX_ITEMS = 200
BUDGET = 512 * 1024
_TYPE_MEMBERS = vars(type)


def snapshot(thing: object) -> Any:
    return _snapshot(thing, (), [BUDGET])


def clip(text: str) -> str:
    text = str.__str__(text)
    half = MAX_TEXT // 2
    return text if len(text) <= MAX_TEXT else f"{text[: half - 1]}…{text[-half:]}"


def to_text(thing: Any) -> str:
    kind = type(thing)
    if issubclass(kind, str):
        return clip(thing)
    if issubclass(kind, (bytes, bytearray, memoryview)):
        return clip(str(thing, "latin1"))
    taken = snapshot(thing)
    return str(taken.get("path", "") if isinstance(taken, dict) else taken)


def class_attribute(kind: type, name: str) -> Any:
    """Reads an attribute of a class in a way that a metaclass cannot override."""
    return _TYPE_MEMBERS[name].__get__(kind)


def read_fields(thing: object) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for base in class_attribute(type(thing), "__mro__"):
        members = class_attribute(base, "__dict__")
        if type(members.get("__dict__")) in (GetSetDescriptorType, MemberDescriptorType):
            fields.update(members["__dict__"].__get__(thing))
        if "__slots__" in members:
            for name, member in members.items():
                if type(member) is MemberDescriptorType:
                    try:
                        fields[name] = member.__get__(thing)
                    except AttributeError:
                        continue
    return fields


def _snapshot(thing: Any, parents: tuple[object, ...], budget: list[int]) -> Any:
    kind = type(thing)
    budget[0] -= 100
    if thing is None or kind is bool:
        return thing
    if issubclass(kind, int):
        return int.__int__(thing) if int.bit_length(thing) < 1000 else "(a huge number)"
    if issubclass(kind, float):
        number = float.__float__(thing)
        return number if number - number == 0 else repr(number)
    if issubclass(kind, (str, bytes, bytearray, memoryview)):
        text = to_text(thing) if budget[0] > 0 else to_text(thing)[:200]
        budget[0] -= len(text)
        return text if issubclass(kind, str) else {"$bytes": text}
    name = class_attribute(kind, "__name__")
    if len(parents) >= MAX_DEPTH or budget[0] <= 0 or any(thing is parent for parent in parents):
        return {"$type": name}
    parents = (*parents, thing)
    sequence: Any
    for sequence in (list, tuple, set, frozenset, deque):
        if issubclass(kind, sequence):
            return [_snapshot(item, parents, budget) for item in list(islice(sequence.__iter__(thing), MAX_ITEMS))]
    if issubclass(kind, dict):
        pairs = list(islice(dict.items(thing), MAX_ITEMS))
        return {_key(key): _snapshot(item, parents, budget) for key, item in pairs}
    if issubclass(kind, (type, ModuleType, FunctionType)):
        return {"$type": name}
    fields = {key: item for key, item in islice(_contents(thing).items(), MAX_ITEMS) if type(key) is str}
    return {"$type": name, **{key: _snapshot(item, parents, budget) for key, item in fields.items()}}


def _key(key: object) -> str:
    return to_text(key) if issubclass(type(key), (str, bytes)) else str(_snapshot(key, (), [2000]))


def _contents(thing: Any) -> dict[str, Any]:
    kind = type(thing)
    if class_attribute(kind, "__module__") in ("pathlib", "pathlib._local"):
        return {"path": str(thing)}
    if kind in (BytesIO, StringIO) and not thing.closed:
        return {"content": thing.getvalue()}
    if issubclass(kind, BaseException):
        return {"args": BaseException.__dict__["args"].__get__(thing), **read_fields(thing)}
    return read_fields(thing)
