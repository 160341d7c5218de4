"""Finds what a name means in a module of the project. No text of a probe is ever evaluated."""

from __future__ import annotations

import ast
import builtins
import os
import sys
from importlib import import_module
from importlib.util import resolve_name
from types import ModuleType
from typing import Any, Literal, Union

from ..arguments import UnresolvedError
from ..events import ROOT, in_workspace

# These may be named even where the module does not import them.
VALUE_MODULES = ("datetime", "decimal", "uuid", "pathlib", "collections")


def is_own(thing: Any) -> bool:
    """Whether the project defines this function, class or module."""
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(getattr(thing, "__module__", None) or "")
    return in_workspace(os.path.realpath(getattr(module, "__file__", None) or "/"))


def import_file(file: str) -> ModuleType:
    path = os.path.realpath(os.path.join(ROOT, file))
    if not (in_workspace(path) and path.endswith(".py") and os.path.isfile(path)):
        raise UnresolvedError(f"{file} is no Python file of the project")
    for module in list(sys.modules.values()):
        if type(module) is ModuleType and vars(module).get("__file__") == path:
            return module
    stem = path.removesuffix(".py").removesuffix("/__init__")
    homes = [home for home in map(os.path.realpath, sys.path) if stem.startswith(f"{home}/")]
    home = max(homes, key=lambda each: (not os.path.isfile(f"{each}/__init__.py"), len(each)), default=ROOT)
    return import_module(os.path.relpath(stem, home).replace("/", "."))


def read_annotation(annotation: Any, module: ModuleType | None) -> Any:
    """The type that an annotation stands for, or None if that cannot be found."""
    written = getattr(annotation, "__forward_arg__", annotation)
    if not isinstance(written, str):
        return written
    try:
        return _read(ast.parse(written.strip(), mode="eval").body, module)
    except Exception:
        return None


def _read(node: ast.expr, module: ModuleType | None) -> Any:
    if isinstance(node, ast.Name):
        return _look_up(node.id, module)
    if isinstance(node, ast.Attribute) and not node.attr.startswith("__"):
        owner = _read(node.value, module)
        # After `from datetime import datetime`, the name of the module means the class.
        is_hidden = isinstance(node.value, ast.Name) and node.value.id in VALUE_MODULES and isinstance(owner, type)
        return getattr(import_module(owner.__name__) if is_hidden else owner, node.attr)
    if isinstance(node, ast.Constant):
        return read_annotation(node.value, module) if isinstance(node.value, str) else type(None)
    if isinstance(node, ast.BinOp):
        return Union[_read(node.left, module), _read(node.right, module)]
    if not isinstance(node, ast.Subscript):
        raise UnresolvedError("that is no type")
    inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    name = ast.unparse(node.value).rpartition(".")[2]
    if name == "Literal":
        return Literal[ast.literal_eval(inner[0])]
    if name in ("Optional", "Union", "Annotated", "Final", "Mapped"):
        return _read(inner[0], module)
    return _read(node.value, module)


def _look_up(name: str, module: ModuleType | None) -> Any:
    if module and name in vars(module):
        return vars(module)[name]
    if name in VALUE_MODULES:
        return import_module(name)
    if hasattr(builtins, name) or not module:
        return getattr(builtins, name)
    # A name that is imported only for type checkers, or only inside a function.
    with open(str(module.__file__), "rb") as file:
        tree = ast.parse(file.read())
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            if (alias.asname or alias.name.partition(".")[0]) != name:
                continue
            if isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), module.__package__)
                return getattr(__import__(source, fromlist=[alias.name]), alias.name)
            return import_module(alias.name) if alias.asname else __import__(alias.name)
    raise NameError(name)
