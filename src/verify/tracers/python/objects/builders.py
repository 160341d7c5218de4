"""`$instance`, `$call`, `$get`, `$assign` and `$step`.

They reach only the project's own code and plain data. A probe that could get hold of `os.system`, or change a module's
variables, could make any target look insecure.
"""

from __future__ import annotations

import builtins
import inspect
from types import CoroutineType, ModuleType
from typing import Any

from ..arguments import BUILDERS, UnresolvedError, build
from . import django_objects
from .instance import construct, make
from .names import import_file, is_own, read_annotation
from .plain import assign

PLAIN_TYPES = ("str", "int", "float", "bool", "bytes", "list", "dict", "tuple", "set")
# The methods of these classes may be called too, since set-up is mostly putting rows in a database.
LIBRARIES = (
    "django.db.models.",
    "sqlite3.",
    "sqlalchemy.orm.",
    "sqlmodel.",
    "datetime.",
    "builtins.str",
    "builtins.bytes",
)

steps: list[Any] = []
# The objects that the probe made, and so may change.
made: list[Any] = []


class FailedStep:
    def __init__(self, error: Exception) -> None:
        self.error = error


def install(module: ModuleType) -> None:
    BUILDERS.update({"$call": _call, "$get": _get, "$assign": _assign, "$step": _read_step})
    BUILDERS["$instance"] = lambda given: _instance(given, module)


def run_setup(values: list[Any]) -> None:
    """A step that fails matters only if its result is used."""
    for value in values:
        try:
            steps.append(build(value))
        except Exception as error:
            steps.append(FailedStep(error))


def make_receiver(kind: Any) -> Any:
    return make(kind, {}) if django_objects.is_model(kind) else construct(kind, [], {})


def find_own(reference: str) -> Any:
    file, _, name = str(reference).rpartition("::")
    if not file and name in PLAIN_TYPES:
        return getattr(builtins, name)
    found = import_file(file)
    for step in name.split("."):
        found = _read_member(found, step)
    return _admit(found)


def find_caller(reference: str, receiver: Any) -> Any:
    if receiver is None:
        return find_own(reference)
    name = reference.rpartition("::")[2].rpartition(".")[2]
    if isinstance(inspect.getattr_static(receiver, name, None), property):
        return lambda: _read_member(receiver, name)
    return find_method(receiver, name)


def find_method(receiver: Any, name: str) -> Any:
    method = _read_member(receiver, name)
    bases = (receiver if isinstance(receiver, type) else type(receiver)).__mro__
    if is_own(method) or any(f"{base.__module__}.{base.__name__}".startswith(LIBRARIES) for base in bases):
        return method
    raise UnresolvedError(f"{name} is no method of the project's own")


def _instance(given: dict[str, Any], module: ModuleType) -> Any:
    file, _, name = str(given.get("type")).rpartition("::")
    kind = read_annotation(name, import_file(file) if file else module)
    if kind is None or inspect.isroutine(kind) or isinstance(kind, ModuleType) or kind is type:
        raise UnresolvedError(f"{name} is no type in {file or module.__name__}")
    args, fields = given.get("args"), given.get("fields", {})
    made.append(_admit(construct(kind, args, fields) if args else make(kind, fields, given.get("name", ""))))
    return made[-1]


def _call(given: dict[str, Any]) -> Any:
    function = find_method(given["on"], given["method"]) if "on" in given else find_own(given.get("function", ""))
    if "on" not in given and not (is_own(function) or isinstance(function, type)):
        raise UnresolvedError(f"{given['function']} is no function of the project's own")
    result = function(*given.get("args", []), **given.get("kwargs", {}))
    if isinstance(result, CoroutineType):
        result = __import__("asyncio").run(result)
    if isinstance(function, type) or django_objects.is_model(type(result)):
        made.append(result)
    return _admit(result)


def _get(given: Any) -> Any:
    if isinstance(given, str):
        return find_own(given)
    return _admit(given["on"][given["key"]] if "key" in given else _read_member(given["on"], given["name"]))


def _assign(given: dict[str, Any]) -> Any:
    if not any(given["on"] is each for each in made):
        raise UnresolvedError("$assign changes only an object that the probe made")
    return assign(given["on"], given["fields"])


def _read_step(index: Any) -> Any:
    if not isinstance(index, int) or not 0 <= index < len(steps):
        raise UnresolvedError(f"$step {index} is no earlier step of the set-up")
    if isinstance(steps[index], FailedStep):
        raise steps[index].error
    return steps[index]


def _read_member(owner: Any, name: str) -> Any:
    is_foreign = isinstance(owner, ModuleType) and not is_own(owner)
    if name.startswith(("__", "gi_", "cr_", "ag_", "tb_")) or is_foreign:
        raise UnresolvedError(f"a data probe may not read {name}")
    return getattr(owner, name)


def _admit(value: Any) -> Any:
    is_code = inspect.isroutine(value) or isinstance(value, type)
    is_plain = any(value is getattr(builtins, name) for name in PLAIN_TYPES)
    if isinstance(value, ModuleType) or (is_code and not is_plain and not is_own(value)):
        raise UnresolvedError(f"{getattr(value, '__name__', 'that')} is no function or class of the project's own")
    return value
