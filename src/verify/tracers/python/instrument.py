"""Compiles the target's file so that the target reports its own calls and lines.

`sys.settrace` would slow every other call, and Python drops it at the very RecursionError that must be seen.
"""

from __future__ import annotations

import _ast as ast
from types import CodeType

from .attribution import target_codes
from .events import TARGET_FILE, order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# A constant, later swapped for the hooks, so that the target's globals and locals gain no name.
PLACEHOLDER = "\0overclaim hooks\0"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def parse() -> Any:
    with open(TARGET_FILE, "rb") as file:
        return compile(file.read(), TARGET_FILE, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)


def find_target(tree: Any) -> Any:
    """The span tells apart definitions of one name, such as a property's getter and setter."""
    name = order["target"]["name"].replace("<locals>.", "")
    first, last = order["target"]["lines"]
    named = [node for path, node in _definitions(tree, "") if path == name]
    spanned = [node for node in named if node.lineno <= last and node.end_lineno >= first]
    return (spanned or named or [None])[-1]


def has_receiver(tree: Any, target: Any) -> bool:
    functions = dict(_definitions(tree, ""))
    owner = order["target"]["name"].replace("<locals>.", "").rpartition(".")[0]
    static = any(getattr(each, "id", "") == "staticmethod" for each in target.decorator_list)
    return bool(owner and owner not in functions and not static and target.args.posonlyargs + target.args.args)


def instrumented(tree: Any, target: Any, hooks: object) -> CodeType:
    documented = isinstance(target.body[0], ast.Expr) and isinstance(target.body[0].value, ast.Constant)
    start = min(node.lineno for node in [target, *target.decorator_list])
    body = target.body[documented:]
    opening = _line_mark(target, start, body[0].lineno - 1 if body else target.end_lineno)
    docstring, target.body = target.body[:documented], body
    _rewrite(target, own=True)
    enter = _at(target, ast.With([ast.withitem(_hook(target, "enter"), None)], [opening, *target.body]))
    target.body = [*docstring, enter]
    return _bind(compile(tree, TARGET_FILE, "exec", dont_inherit=True), hooks)


def script_code(source: str, file: str, hooks: object) -> CodeType:
    """Makes each function of a probe report its end, since that is when a callback returns control to the target."""
    tree: Any = compile(source.encode(), file, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    for node in list(walk(tree)):
        if isinstance(node, ast.Lambda):
            node.body = _hook(node, "leaving_probe_function", node.body)
        elif isinstance(node, FUNCTIONS):
            ending = _at(node, ast.Expr(_hook(node, "leaving_probe_function")))
            start = isinstance(node.body[0], ast.Expr) and isinstance(node.body[0].value, ast.Constant)
            if node.body[start:]:
                node.body[start:] = [_at(node, ast.Try(node.body[start:], [], [], [ending]))]
    return _bind(compile(tree, file, "exec", dont_inherit=True), hooks)


def walk(tree: Any) -> Iterator[Any]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending.extend(node)
        elif isinstance(node, ast.AST):
            yield node
            pending.extend([getattr(node, field, None) for field in node._fields])


def _definitions(node: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            if isinstance(child, FUNCTIONS):
                yield prefix + child.name, child
            scoped = isinstance(child, (*FUNCTIONS, ast.ClassDef))
            yield from _definitions(child, f"{prefix}{child.name}." if scoped else prefix)


def _rewrite(node: Any, own: bool) -> None:
    """`own` is false inside a nested function, whose returns are not the target's."""
    for field in node._fields:
        value = getattr(node, field, None)
        children = value if isinstance(value, list) else [value]
        for child in children:
            if isinstance(child, ast.AST):
                _rewrite(child, own and not isinstance(child, (*FUNCTIONS, ast.Lambda)))
        if children and isinstance(children[0], ast.stmt):
            setattr(node, field, _with_line_marks(node, children))
    if own and isinstance(node, (ast.Return, ast.Yield)) and node.value:
        node.value = _hook(node, "returning" if isinstance(node, ast.Return) else "yielding", node.value)


def _with_line_marks(parent: Any, statements: list[Any]) -> list[Any]:
    result: list[Any] = []
    for statement in statements:
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            inner = getattr(statement, "body", None) or [case.pattern for case in getattr(statement, "cases", ())]
            last = inner[0].lineno - 1 if inner else statement.end_lineno
            handles = not result and isinstance(parent, ast.ExceptHandler)
            result.append(_line_mark(statement, parent.lineno if handles else statement.lineno, last))
        result.append(statement)
    return result


def _line_mark(node: Any, first: int, last: int) -> Any:
    span = _at(node, ast.Constant(f"{first} {max(first, last)}"))
    return _at(node, ast.Expr(_at(node, ast.Subscript(_member(node, "lines"), span, ast.Load()))))


def _hook(node: Any, name: str, *args: Any) -> Any:
    return _at(node, ast.Call(_member(node, name), list(args), []))


def _member(node: Any, name: str) -> Any:
    return _at(node, ast.Attribute(_at(node, ast.Constant(PLACEHOLDER)), name, ast.Load()))


def _at(place: Any, node: Any) -> Any:
    node.lineno = node.end_lineno = place.lineno
    node.col_offset = node.end_col_offset = place.col_offset
    return node


def _bind(code: CodeType, hooks: object, inside: bool = False) -> CodeType:
    def swap(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _bind(constant, hooks, inside)
        return hooks if isinstance(constant, str) and constant == PLACEHOLDER else constant

    inside = inside or any(isinstance(each, str) and each == PLACEHOLDER for each in code.co_consts)
    bound = code.replace(co_consts=tuple(swap(each) for each in code.co_consts))
    if inside and code.co_filename == TARGET_FILE:
        target_codes[id(bound)] = bound
    return bound
