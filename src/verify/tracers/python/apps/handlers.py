"""Finds the project's functions behind whatever a framework was given to call."""

from __future__ import annotations

import linecache
import re
import sys
from collections.abc import Collection, Iterator
from functools import partial
from inspect import CO_VARARGS, CO_VARKEYWORDS, getattr_static
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ..events import ROOT, in_workspace
from ..wrapping import safely

HTTP_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
WRAPPED_NAME = re.compile(r"f|fn|fun|method|handler|\w*(func|function|view)")
DEFINITION = re.compile(r"\s*(async\s+)?def\s")
MAX_DECORATOR_LINES = 200


def find_functions(*callables: Any) -> list[FunctionType]:
    """The project's functions among these and inside their decorators, outermost first."""
    seen: dict[int, Any] = {}
    found = [each for value in callables for each in _unwrap(value, seen)]
    return [each for each in found if in_workspace(each.__code__.co_filename)]


def locate_function(function: FunctionType) -> tuple[str, int]:
    code = function.__code__
    return code.co_filename[len(ROOT) + 1 :], _find_definition(code)


def list_methods(kind: type, chosen: str, others: Collection[str] = HTTP_METHODS) -> list[Any]:
    """The methods of a class-based view that may run when `chosen` handles a request, with that one last."""
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    shared = [
        member
        for name, member in members.items()
        if name not in (*others, chosen) and isinstance(member, (FunctionType, staticmethod, classmethod))
    ]
    return [*shared, members.get(chosen)]


def list_names(functions: list[FunctionType]) -> list[str]:
    """The globals and attributes that the functions mention."""
    return [name for function in functions for name in function.__code__.co_names]


def list_project_modules() -> list[ModuleType]:
    modules = [each for each in list(sys.modules.values()) if type(each) is ModuleType]
    return [each for each in modules if in_workspace(vars(each).get("__file__"))]


def _unwrap(value: Any, seen: dict[int, Any]) -> Iterator[FunctionType]:
    if value is None or id(value) in seen:
        return
    seen[id(value)] = value
    kind = type(value)
    if kind is FunctionType:
        yield value
        inner = [vars(value).get("__wrapped__"), *_list_enclosed(value)]
    elif kind in (MethodType, staticmethod, classmethod):
        inner = [value.__func__]
    elif issubclass(kind, partial):
        inner = [value.func]
    elif issubclass(kind, type):
        inner = [getattr_static(value, "__init__", None)]
    else:
        inner = [getattr_static(value, name, None) for name in ("__call__", "__wrapped__")]
        inner = [each for each in inner if type(each) is FunctionType]
    for each in inner:
        yield from _unwrap(each, seen)


def _list_enclosed(function: FunctionType) -> list[Any]:
    """What a decorator wraps when it does not say so with `functools.wraps`."""
    code = function.__code__
    forwards = code.co_flags & (CO_VARARGS | CO_VARKEYWORDS)
    cells = zip(code.co_freevars, function.__closure__ or ())
    values = [
        safely(getattr, cell, "cell_contents") for name, cell in cells if forwards or WRAPPED_NAME.fullmatch(name)
    ]
    return [each for each in values if type(each) is FunctionType]


def _find_definition(code: CodeType) -> int:
    """A function's code starts at its first decorator, which is above its `def`."""
    first = code.co_firstlineno
    if code.co_name == "<lambda>":
        return first
    lines = range(first, first + MAX_DECORATOR_LINES)
    return next((line for line in lines if DEFINITION.match(linecache.getline(code.co_filename, line))), first)
