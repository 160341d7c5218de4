"""Wraps library functions for which Python's audit events say too little. Each is wrapped when its module loads."""

from __future__ import annotations

import sys
from _thread import _local
from types import FunctionType, MethodDescriptorType, ModuleType, WrapperDescriptorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Around = Callable[[Any, tuple[Any, ...], dict[str, Any]], Any]

_waiting: dict[str, list[Callable[[Any], None]]] = {}


class ActiveOperations(_local):
    """The operations that this thread is inside, so that one which passes through several wrappers gives one event."""

    def __init__(self) -> None:
        self.operations: dict[str, Any] = {}

    def run(self, operation: str, state: object, call: Any, args: Any, kwargs: Any) -> Any:
        outer = self.operations.get(operation)
        self.operations[operation] = state
        try:
            return call(*args, **kwargs)
        finally:
            self.operations[operation] = outer


within = ActiveOperations()


def on_import(name: str, install: Callable[[Any], None]) -> None:
    if name in sys.modules:
        install(sys.modules[name])
    else:
        _waiting.setdefault(name, []).append(install)


def imported(name: str) -> None:
    if name in sys.modules:
        for install in _waiting.pop(name, ()):
            install(sys.modules[name])


def wrap(place: str, around: Around) -> None:
    """`place` is `module:Class.function`. A function that this version of the library lacks is skipped."""
    name, _, path = place.partition(":")
    *owners, last = path.split(".")

    def install(owner: Any) -> None:
        for step in owners:
            owner = getattr(owner, step, None)
        original = _read_quietly(owner, last)
        if owner is None or original is None:
            return
        try:
            setattr(owner, last, wrapped(original, around))
        except (TypeError, AttributeError):  # A class or an object written in C.
            return

    on_import(name, install)


def _read_quietly(owner: Any, name: str) -> Any:
    """A library may replace its module with an object that warns when a deprecated name is read."""
    if type(owner) is ModuleType or not isinstance(owner, ModuleType):
        return getattr(owner, name, None)
    from warnings import catch_warnings, simplefilter

    with catch_warnings():
        simplefilter("ignore")
        return getattr(owner, name, None)


def observe(place: str, see: Callable[..., None], *, after: bool = False, operation: str = "") -> None:
    """Calls `see(*args)` before each call, or with `after`, `see(result, *args)` after each call that succeeds."""

    def around(call: Any, args: Any, kwargs: Any) -> Any:
        if operation and within.operations.get(operation):
            return call(*args, **kwargs)
        if not after:
            safely(see, *args, **kwargs)
        result = within.run(operation, True, call, args, kwargs) if operation else call(*args, **kwargs)
        if after:
            safely(see, result, *args, **kwargs)
        return result

    wrap(place, around)


def safely(see: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Ignores errors, so that arguments which the tracer cannot read get the real function's own error."""
    try:
        return see(*args, **kwargs)
    except Exception:
        return None


def wrapped(original: Any, around: Around) -> Any:
    if isinstance(original, type):
        return Constructor(original, around)
    if not isinstance(original, (FunctionType, MethodDescriptorType, WrapperDescriptorType)):
        return Builtin(original, around)

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return around(original, args, kwargs)

    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(wrapper, name, getattr(original, name, None))
    vars(wrapper).update(getattr(original, "__dict__", {}), __wrapped__=original)
    return wrapper


class Builtin:
    """Like the built-in function that it stands for, it does not bind as a method, and it pickles by name."""

    def __init__(self, original: Any, around: Around) -> None:
        self.__wrapped__ = original
        self.__module__ = getattr(original, "__module__", None) or "builtins"
        self.__name__ = self.__qualname__ = getattr(original, "__name__", "")
        self._around = around

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._around(self.__wrapped__, args, kwargs)

    def __reduce__(self) -> str:
        return self.__name__

    # `os.supports_dir_fd` and its like are sets of the originals.
    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)


class Constructor(Builtin):
    """Stands for a class, whose constants can still be read, and which can still be tested for and extended."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self.__wrapped__)

    def __mro_entries__(self, _bases: object) -> tuple[Any]:
        return (self.__wrapped__,)

    def __or__(self, other: object) -> Any:
        return self.__wrapped__ | other
