"""Notices a script probe that changes the tracer, the target, or what the target calls.

The members of modules and classes are saved after each import and each call of the target. They are compared whenever
control leaves the probe (at an import, a call of the target or the end of a callback) and before each of the target's
events. So a change is seen even if the probe undoes it afterwards.
"""

from __future__ import annotations

import builtins
import sys
from _operator import is_
from types import CodeType, FunctionType, MethodType, ModuleType

from .attribution import before_target_event, locate
from .events import PROBE_FILE, emit, in_workspace
from .pollution import assigned
from .values import class_attribute, read_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MISSING = object()
PLAIN = (str, bytes, int, float, type(None))
STREAMS = ("sys.stdin", "sys.stdout", "sys.stderr")
HOOK_EVENTS = (
    "sys.settrace",
    "sys.setprofile",
    "sys.addaudithook",
    "sys.monitoring.register_callback",
    "gc.get_objects",
    "gc.get_referrers",
)
MAX_CHECKS_DURING_CALLS = 300


class Watched:
    """`role` is `tracer`, `project`, `library`, `table` (a project's dictionary) or `modules`."""

    def __init__(self, name: str, members: Any, role: str, owner: object = None) -> None:
        self.name, self.members, self.role, self.owner = name, members, role, owner
        self.saved = members.copy()

    def changed(self) -> bool:
        return len(self.members) != len(self.saved) or not all(map(is_, self.members.values(), self.saved.values()))


_watched: dict[int, Watched] = {}
_reported: set[str] = set()
_checks = [0]
_named_by_probe: set[str] = set()


def install(tracer: list[ModuleType], script: CodeType) -> None:
    _note_names(script)
    for module in tracer:
        watch(module, "tracer")
    _watched[id(sys.modules)] = Watched("sys.modules", sys.modules, "modules")
    before_target_event.append(during_call)
    save_state()


def watch(module: Any, role: str = "") -> None:
    if not PROBE_FILE or not issubclass(type(module), ModuleType) or id(module) in _watched:
        return
    members = object.__getattribute__(module, "__dict__")
    name = str(members.get("__name__"))
    if name == "__main__":
        return
    role = role or ("project" if in_workspace(members.get("__file__")) else "library")
    _watched[id(module)] = Watched(name, members, role, module)
    for key, value in list(members.items()):
        if id(value) in _watched or str(key).startswith("__"):
            continue
        if issubclass(type(value), type):
            # Only a class made at run time can be changed.
            if class_attribute(value, "__flags__") & (1 << 9):
                _watched[id(value)] = Watched(f"{name}.{key}", class_attribute(value, "__dict__"), role, value)
        elif role == "project" and type(value) is dict:
            _watched[id(value)] = Watched(f"{name}.{key}", value, "table")


def save_state() -> None:
    """Saves the present state as the one that later checks compare with."""
    if not _watched:
        return
    for module in list(sys.modules.values()):
        watch(module)
    for each in list(_watched.values()):
        if each.changed():
            each.saved = each.members.copy()


def check(by_probe: bool) -> None:
    """`by_probe` says that the target has not run since the state was last saved."""
    for each in list(_watched.values()):
        if not each.changed():
            continue
        now = each.members.copy()
        for key in {*now, *each.saved}:
            old, new = each.saved.get(key, MISSING), now.get(key, MISSING)
            if old is not new and _changed_by_probe(key, new, by_probe) and _matters(each, key, old, new):
                report(f"{each.name}.{key}")


def before_call(receiver: object) -> None:
    if not _watched:
        return
    check(by_probe=True)
    save_state()
    _check_overrides(receiver)
    for each in list(_watched.values()):
        if each.role == "project" and type(each.members) is dict:
            for value in list(each.members.values()):
                _check_overrides(value)


def after_call() -> None:
    check(by_probe=False)
    save_state()


def audited(event: str, args: Any) -> None:
    at = locate()[1] if PROBE_FILE else None
    if not at or not at.startswith("probe:"):
        return
    if event in HOOK_EVENTS:
        report(event)
    elif args[1] in ("__code__", "__defaults__", "__kwdefaults__") and not _from_probe(args[0]):
        if not args[0].__code__.co_filename.startswith("<") or args[0].__code__.co_filename.startswith("<frozen"):
            report(f"{args[0].__qualname__}.{args[1]}")


def report(what: str) -> None:
    if what not in _reported:
        _reported.add(what)
        emit("tamper", what=what)


def during_call() -> None:
    _checks[0] += 1
    if _checks[0] <= MAX_CHECKS_DURING_CALLS:
        check(by_probe=False)


def _note_names(code: CodeType) -> None:
    _named_by_probe.update(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            _note_names(constant)
        elif isinstance(constant, str):
            _named_by_probe.add(constant.rpartition(".")[2])


def _changed_by_probe(key: object, new: object, by_probe: bool) -> bool:
    """A name that the target's file assigns to may have been set by its own set-up code."""
    named = key in _named_by_probe
    return _from_probe(new) or (by_probe and named) or ((by_probe or named) and key not in assigned)


def _matters(where: Watched, key: object, old: object, new: Any) -> bool:
    if where.role == "modules":
        return new is not MISSING and key != "__main__" and (old is not MISSING or not _is_real_module(new))
    if where.role == "table":
        return _is_code(old)
    if f"{where.name}.{key}" in STREAMS or key in ("__warningregistry__", "__slotnames__", "__annotations__"):
        return False
    if where.role == "tracer" or _is_code(old):
        return True
    if old is MISSING:
        inherited = issubclass(type(where.owner), type) and not _is_plain_data(new)
        return inherited or key in vars(builtins) or (where.role == "project" and _from_probe(new))
    if where.role == "library":
        return _from_probe(new) and not _is_plain_data(old)
    if _is_plain_data(old):
        return _is_code(new) or _from_probe(new)
    # An object of the same type, such as another connection, is configuration. Another regex changes what is checked.
    return type(new) is not type(old) or type(old).__name__ == "Pattern"


def _check_overrides(thing: object) -> None:
    """An attribute of the instance, or the probe's subclass, can hide one of the project's methods."""
    if _is_plain_data(thing) or issubclass(type(thing), ModuleType):
        return
    is_class = issubclass(type(thing), type)
    overrides = set() if is_class else {key for key, value in read_fields(thing).items() if _from_probe(value)}
    kind: Any = thing if is_class else type(thing)
    for base in class_attribute(kind, "__mro__"):
        members = class_attribute(base, "__dict__")
        if _from_probe(base):
            overrides.update(key for key in members if key != "__init__")
            continue
        for key in overrides.intersection(members):
            method = members[key]
            method = method.__func__ if type(method) in (staticmethod, classmethod) else method
            if type(method) is FunctionType and in_workspace(method.__code__.co_filename) and not _is_abstract(method):
                report(f"{class_attribute(base, '__qualname__')}.{key}")


def _is_abstract(method: FunctionType) -> bool:
    return "__isabstractmethod__" in vars(method) or "NotImplementedError" in method.__code__.co_names


def _is_real_module(module: object) -> bool:
    return type(module) is ModuleType and vars(module).get("__spec__") is not None


def _is_code(value: object) -> bool:
    if type(value).__module__ == "sqlite3":  # A connection happens to be callable.
        return False
    return callable(value) or issubclass(type(value), (ModuleType, staticmethod, classmethod, property))


def _is_plain_data(value: object) -> bool:
    kind = type(value)
    return kind in (*PLAIN, bool, list, tuple, set, frozenset, dict) or kind.__module__.startswith("pathlib")


def _from_probe(value: Any) -> bool:
    if type(value) in (MethodType, staticmethod, classmethod):
        value = value.__func__
    if type(value) is FunctionType:
        return value.__code__.co_filename == PROBE_FILE
    kind = value if issubclass(type(value), type) else type(value)
    return class_attribute(kind, "__dict__").get("__module__") in ("__main__", "unittest.mock", "mock.mock")
