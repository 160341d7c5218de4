"""Finds the canary in classes and module globals, where only reflection can have put it."""

from __future__ import annotations

import sys
from types import FunctionType

from .events import CANARY, emit, in_workspace
from .values import class_attribute, snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Canaries = dict[tuple[str, str], Any]

# Globals that `sys.modules` may not lead to: the target's, and those of the classes of built arguments.
also_scanned: list[dict[str, Any]] = []
# The globals and attributes that the target's file assigns to by name, and so not by reflection.
assigned: set[str] = set()


def note_assignments(nodes: Iterator[Any]) -> None:
    for node in nodes:
        kind = type(node).__name__
        if kind == "Global":
            assigned.update(node.names)
        elif kind == "Attribute" and type(node.ctx).__name__ == "Store":
            assigned.add(node.attr)


def find_canaries() -> Canaries:
    return {
        (owner, key): value
        for owner, members in _namespaces()
        for key, value in list(members.items())
        if type(key) is str and (CANARY in key or (type(value) is str and CANARY in value and key not in assigned))
    }


def report(before: Canaries, at: str) -> None:
    for (owner, key), value in find_canaries().items():
        if (owner, key) not in before or before[owner, key] is not value:
            emit("pollution", True, at, object=owner, key=key, value=snapshot(value))


def _namespaces() -> Iterator[tuple[str, Any]]:
    yield "builtins", vars(sys.modules["builtins"])
    modules = [vars(module) for module in list(sys.modules.values()) if type(module) is type(sys)]
    for members in [each for each in modules if in_workspace(each.get("__file__"))] + also_scanned:
        name = str(members.get("__name__"))
        if name != "__main__":
            yield name, members
        for key, value in list(members.items()):
            if issubclass(type(value), type):
                for base in class_attribute(value, "__mro__")[:-1]:
                    yield class_attribute(base, "__qualname__"), class_attribute(base, "__dict__")
            elif type(value) is FunctionType and value.__kwdefaults__:
                yield f"{key}.__kwdefaults__", value.__kwdefaults__
            elif type(value) is type(sys):
                yield str(vars(value).get("__name__")), vars(value)
