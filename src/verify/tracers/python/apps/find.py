"""Finds the project's applications. Each has a reference, `source:name` or `source:factory()`, that loads it again."""

from __future__ import annotations

import os
import re
from ast import Call, literal_eval, parse, unparse
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from inspect import Parameter, signature
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ..events import ROOT, in_workspace, order
from ..loading import import_file
from . import click, django, fastapi, flask
from .framework import Framework
from .handlers import list_project_modules
from .start_up import run_main_block

FRAMEWORKS: tuple[Framework, ...] = (flask, fastapi, django, click)
FACTORY_NAME = re.compile(r"(create|make|build|get)_?(app|application|api)|app_factory")
# The reference of the site that Django's settings describe.
DJANGO = "django.urls:get_resolver()"
APP_CLASSES = {"Flask", "FastAPI"}


class Application(NamedTuple):
    reference: str
    framework: Framework
    app: Any


class Finder:
    def __init__(self) -> None:
        # Why each source that failed did not load.
        self.failures: list[str] = []

    def find_apps(self) -> list[Application]:
        project = order["project"]
        files = [file for file in project["appFiles"] if file.endswith(".py")]
        sources = dict.fromkeys([*filter(None, [project.get("app")]), *files, order["target"]["file"]])
        found: dict[int, Application] = {}
        called: set[FunctionType] = set()
        if django.has_urls():
            sources = {DJANGO: None, **sources}
        for source in sources:
            for reference in self.attempt(source, _list_references, source, called) or []:
                application = self.attempt(reference, load, reference)
                if application:
                    found.setdefault(id(application.app), application)
        return list(found.values())

    def find_parts(self) -> Iterator[Application]:
        """Each blueprint, router or view of the modules that have loaded, in a fresh application."""
        seen: set[int] = set()
        for module in list_project_modules():
            for name, value in list(vars(module).items()):
                framework = next((each for each in FRAMEWORKS if each.is_part(value)), None)
                if framework and id(value) not in seen:
                    seen.add(id(value))
                    reference = f"{os.path.relpath(str(module.__file__), ROOT)}:{name}"
                    app = self.attempt(reference, framework.mount, value)
                    if app is not None:
                        yield Application(reference, framework, app)

    def attempt(self, source: str, action: Any, *args: Any) -> Any:
        try:
            return action(*args)
        except (Exception, SystemExit) as error:
            self.failures.append(f"{source} raised {type(error).__name__}: {str(error)[:300]}")
            return None


def load(reference: str) -> Application:
    source, _, expression = reference.partition(":")
    module = _import(source)
    value = _evaluate(module, expression)
    if type(value) is FunctionType and not any(each.is_part(value) for each in FRAMEWORKS):
        value = value()
    if flask.is_app(value) or fastapi.is_app(value):
        run_main_block(module)
    for framework in FRAMEWORKS:
        if framework.is_app(value):
            return Application(reference, framework, value)
        if framework.is_part(value):
            return Application(reference, framework, framework.mount(value))
    raise TypeError("it is no application of Flask, FastAPI, Django or click")


def _import(source: str) -> ModuleType:
    return (
        import_file(os.path.realpath(os.path.join(ROOT, source))) if source.endswith(".py") else import_module(source)
    )


def _evaluate(module: ModuleType, expression: str) -> Any:
    node = parse(expression, mode="eval").body
    if not isinstance(node, Call):
        return reduce(getattr, expression.split("."), module)
    keywords = {str(each.arg): literal_eval(each.value) for each in node.keywords}
    return _evaluate(module, unparse(node.func))(*map(literal_eval, node.args), **keywords)


def _list_references(source: str, called: set[FunctionType]) -> list[str]:
    """A module's applications, or else its factories. Those of `called` have been used already."""
    if ":" in source:
        return [source]
    members = list(vars(_import(source)).items())
    apps = {name: value for name, value in members if any(each.is_app(value) for each in FRAMEWORKS)}
    factories = {name: value for name, value in members if _is_factory(value) and value not in called}
    called.update(factories.values())
    if any(flask.is_app(each) or fastapi.is_app(each) for each in apps.values()):
        factories = {}
    return [*(f"{source}:{name}()" for name in factories), *(f"{source}:{name}" for name in apps)]


def _is_factory(value: Any) -> bool:
    if type(value) is not FunctionType or not in_workspace(value.__code__.co_filename):
        return False
    if not (FACTORY_NAME.fullmatch(value.__name__) or APP_CLASSES & set(value.__code__.co_names)):
        return False
    parameters = signature(value).parameters.values()
    return all(each.default is not Parameter.empty or each.kind.name.startswith("VAR_") for each in parameters)
