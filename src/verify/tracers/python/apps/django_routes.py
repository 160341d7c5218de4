"""Reads the routes of a Django site from its URL patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib import import_module
from types import FunctionType
from typing import Any

from ..wrapping import safely
from .django_fields import find_input_classes, list_fields
from .framework import Field, Route, field
from .handlers import HTTP_METHODS, find_functions, list_methods, list_names

PARAMETER = re.compile(r"<(?:[^<>]*:)?(\w+)>")
GROUP = re.compile(r"\((?:\?P<(\w+)>|(?!\?))((?:[^()]|\([^()]*\))*)\)")
CONVERTERS = {
    "IntConverter": {"type": "integer"},
    "UUIDConverter": {"type": "string", "format": "uuid"},
    "PathConverter": {"type": "string", "format": "path"},
    "StringConverter": {"type": "string"},
}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
POLICIES = ("authentication_classes", "permission_classes", "throttle_classes", "filter_backends", "parser_classes")


def list_routes(app: Any) -> Iterator[Route]:
    names = import_module("django.conf").settings.MIDDLEWARE
    middleware = [each for name in names for each in safely(_list_middleware, name) or []]
    patterns = getattr(app.urlconf_name, "mounted_patterns", None) or app.url_patterns
    for path, parameters, view in _walk(patterns, "/", []):
        kind = getattr(view, "cls", None) or getattr(view, "view_class", None)
        for method, handlers in (_read_class_view(view, kind) if kind else _read_function_view(view)).items():
            functions = _add_delegates(find_functions(*handlers))
            classes = find_input_classes(kind, functions)
            policies = [each for name in POLICIES for each in getattr(kind, name, ()) if isinstance(each, type)]
            checks = [each for owner in [*policies, *classes] for each in list_methods(owner, "", ())]
            if functions or find_functions(*checks):
                fields = [*parameters, *list_fields(classes, method, list_names(functions))]
                yield Route(method, path, [*middleware, *checks, *handlers], fields)


def _walk(patterns: list[Any], prefix: str, outer: list[Field]) -> Iterator[tuple[str, list[Field], Any]]:
    for entry in patterns:
        path, parameters = _read_pattern(entry.pattern)
        if hasattr(entry, "url_patterns"):
            yield from _walk(entry.url_patterns, prefix + path, outer + parameters)
        # REST framework repeats each route with a suffix such as `.json`.
        elif not (hasattr(entry.callback, "cls") and "{format}" in path):
            yield prefix + path, outer + parameters, entry.callback


def _read_pattern(pattern: Any) -> tuple[str, list[Field]]:
    if type(pattern).__name__ != "RegexPattern":
        schemas = {
            name: CONVERTERS.get(type(each).__name__) or _match(each.regex) for name, each in pattern.converters.items()
        }
        return PARAMETER.sub(r"{\1}", str(pattern)), [
            field("params", name, True, each) for name, each in schemas.items()
        ]
    forms = import_module("django.utils.regex_helper").normalize(str(pattern))
    template, names = max(forms, key=lambda form: len(form[1]))
    groups = GROUP.findall(str(pattern))
    schemas = {name or f"_{index}": _match(inner) for index, (name, inner) in enumerate(groups)}
    path = re.sub(r"%\((\w+)\)s", r"{\1}", template)
    return path, [field("params", name, True, schemas.get(name)) for name in names]


def _match(regex: str) -> dict[str, str]:
    return {"type": "integer"} if regex in (r"\d+", "[0-9]+") else {"type": "string", "pattern": f"^(?:{regex})$"}


def _read_class_view(view: Any, kind: Any) -> dict[str, list[Any]]:
    """A view set names a method of its own for each HTTP method."""
    actions = getattr(view, "actions", None) or {name: name for name in kind.http_method_names if hasattr(kind, name)}
    extra = [each.__name__ for each in getattr(kind, "get_extra_actions", list)()]
    others = [*HTTP_METHODS, *extra, "list", "create", "retrieve", "update", "partial_update", "destroy"]
    return {
        method.upper(): [view, *list_methods(kind, name, others)]
        for method, name in actions.items()
        if method.upper() in METHODS
    }


def _read_function_view(view: Any) -> dict[str, list[Any]]:
    """A function gets every method, so only those that its decorators allow or its code mentions are listed."""
    layer = view
    while hasattr(layer, "__code__"):
        for cell in layer.__closure__ or ():
            allowed = safely(getattr, cell, "cell_contents")
            if type(allowed) in (list, tuple, set) and any(type(each) is str and each in METHODS for each in allowed):
                return {each: [view] for each in METHODS if each in allowed}
        layer = getattr(layer, "__wrapped__", None)
    functions = _add_delegates(find_functions(view))
    constants = [each for function in functions for each in function.__code__.co_consts]
    items = [item for each in constants for item in (each if type(each) in (tuple, frozenset) else [each])]
    words = [*list_names(functions), *(each for each in items if type(each) is str)]
    if "FILES" in words or "body" in words:
        words.append("POST")
    return {each: [view] for each in METHODS if each == "GET" or each in words}


def _add_delegates(functions: list[Any]) -> list[Any]:
    """Adds the project's functions that these hand the request to."""
    mentioned = [each.__globals__.get(name) for each in functions for name in each.__code__.co_names]
    called = find_functions(*(each for each in mentioned if type(each) is FunctionType))
    return [*functions, *(each for each in called if "request" in each.__code__.co_varnames[:1])]


def _list_middleware(name: str) -> list[Any]:
    made = import_module("django.utils.module_loading").import_string(name)
    if isinstance(made, type):
        return list_methods(made, "__call__", ("__init__",))
    return [made(lambda request: None)] if find_functions(made) else []
