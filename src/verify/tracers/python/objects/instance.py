"""Makes an object of a type, filling in whatever its constructor requires."""

from __future__ import annotations

import enum
import inspect
import sys
import typing
from typing import Any

from ..arguments import Recorder
from . import django_objects, plain
from .names import is_own, read_annotation
from .plain import assign

MAX_DEPTH = 5
VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def make(kind: Any, fields: dict[str, Any], name: str = "", depth: int = 0) -> Any:
    """`name` is that of the parameter or field that the object is for."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return inner[0]
    if origin is typing.Annotated or getattr(origin, "__name__", getattr(origin, "_name", "")).startswith("Union"):
        return make(next(each for each in inner if each is not type(None)), fields, name, depth)
    kind = origin or getattr(kind, "__supertype__", kind)
    if not isinstance(kind, type) or kind in (Any, object, inspect.Parameter.empty):
        return plain.guess(name)
    if issubclass(kind, enum.Enum):
        return kind(fields["value"]) if "value" in fields else next(iter(kind))
    if depth > MAX_DEPTH:
        return None
    found = plain.find_maker(kind)
    if found and not fields:
        return found(name)
    if hasattr(kind, "__required_keys__"):
        required = sorted(kind.__required_keys__ - set(fields))
        return {**{key: _fill(kind, kind.__annotations__[key], key, depth) for key in required}, **fields}
    if getattr(kind, "_is_protocol", False):
        return Recorder(fields)
    if django_objects.is_request(kind):
        request = django_objects.make_request(fields)
        return _fill_declared(request, kind, depth)
    if django_objects.is_model(kind):
        return django_objects.make_model(kind, fields)
    return construct(kind, [], fields, depth)


def construct(kind: Any, args: list[Any], fields: dict[str, Any], depth: int = 0) -> Any:
    """A field that the constructor does not take is set as an attribute."""
    if getattr(kind, "__abstractmethods__", None):
        kind.__abstractmethods__ = frozenset()
    declared = getattr(kind, "model_fields", None)
    if isinstance(declared, dict):
        required = {each.alias or key: each.annotation for key, each in declared.items() if each.is_required()}
        filled = {key: _fill(kind, each, key, depth) for key, each in required.items() if key not in fields}
        return kind(**filled, **fields)
    try:
        parameters = list(inspect.signature(kind).parameters.values())
    except (ValueError, TypeError, NameError):
        return kind(*args, **fields)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    kwargs = {key: value for key, value in fields.items() if takes_any or any(each.name == key for each in parameters)}
    rest = {key: value for key, value in fields.items() if key not in kwargs}
    owner = next(base for base in kind.__mro__ if "__init__" in vars(base) or "__new__" in vars(base))
    for each in parameters[len(args) :]:
        if each.default is each.empty and each.kind not in VARIADIC and each.name not in kwargs:
            kwargs[each.name] = _fill(owner, each.annotation, each.name, depth)
        if each.kind is each.POSITIONAL_ONLY and each.name in kwargs:
            args = [*args, kwargs.pop(each.name)]
    try:
        return assign(kind(*args, **kwargs), rest)
    except (AssertionError, ValueError):
        # Some constructors need one of several parameters that all have defaults.
        first = parameters[0] if parameters and not args else None
        if not first or first.default is not None or first.name in kwargs:
            raise
        return assign(kind(**kwargs, **{first.name: _fill(owner, first.annotation, first.name, depth)}), rest)


def _fill(owner: type, annotation: Any, name: str, depth: int) -> Any:
    module = sys.modules.get(owner.__module__)
    kind = read_annotation(annotation, module)
    if kind is inspect.Parameter.empty:
        named = getattr(module, name.title().replace("_", ""), None)
        kind = named if isinstance(named, type) and named is not owner and is_own(named) else kind
    try:
        return make(kind, {}, name, depth + 1)
    except Exception:
        return Recorder({})


def _fill_declared(thing: Any, kind: type, depth: int) -> Any:
    """Fills in the attributes that the project's subclass declares, and that its middleware would set."""
    for base in filter(is_own, kind.__mro__):
        for key, annotation in getattr(base, "__annotations__", {}).items():
            if not hasattr(thing, key):
                setattr(thing, key, _fill(base, annotation, key, depth))
    return thing
