"""click."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from traceback import print_exception
from typing import Any

from ..arguments import build
from ..wrapping import safely
from .framework import Field, Response, Route, field, is_instance
from .handlers import find_functions
from .phases import start_serving

INPUT = "command"
MAX_DEPTH = 6
CONFIRMATIONS = "y\n" * 5
TYPES: dict[str, dict[str, Any]] = {
    "IntParamType": {"type": "integer"},
    "FloatParamType": {"type": "number"},
    "BoolParamType": {"type": "string", "enum": ["true", "false"]},
    "UUIDParameterType": {"type": "string", "format": "uuid"},
    "DateTime": {"type": "string", "format": "date"},
    "Path": {"type": "string", "format": "path"},
    "File": {"type": "string", "format": "path"},
}


def is_app(value: Any) -> bool:
    return is_instance(value, "click", "Command")


def is_part(value: Any) -> bool:
    return False


def mount(part: Any) -> Any:
    return part


def list_routes(app: Any) -> Iterator[Route]:
    yield from _walk([], [app])


def send(app: Any, given: dict[str, Any]) -> Response:
    words = [
        each.decode("utf-8", "surrogateescape") if type(each) is bytes else str(each) for each in build(given["argv"])
    ]
    argv = _move_group_options(app, words)
    runner = import_module("click.testing").CliRunner()
    start_serving()
    result = runner.invoke(app, argv, input=CONFIRMATIONS)
    if result.exception and not isinstance(result.exception, SystemExit):
        print_exception(*result.exc_info)
    return Response(result.exit_code, [], result.output.encode("utf-8", "replace"))


def _walk(names: list[str], commands: list[Any]) -> Iterator[Route]:
    *groups, command = commands
    inner = _list_subcommands(command) if len(names) < MAX_DEPTH else {}
    if find_functions(command.callback) and (not inner or command.invoke_without_command):
        parameters = [each for group in groups for each in _list_options(group)] + command.params
        checks = [check for each in parameters for check in (each.callback, each.type.convert)]
        fields = [_describe(each) for each in parameters if each.expose_value]
        yield Route("COMMAND", " ".join(names), [*checks, *(each.callback for each in commands)], fields)
    for name, each in inner.items():
        yield from _walk([*names, name], [*commands, each])


def _list_subcommands(command: Any) -> dict[str, Any]:
    if not hasattr(command, "list_commands"):
        return {}
    context = import_module("click").Context(command)
    found = {name: safely(command.get_command, context, name) for name in command.list_commands(context)}
    return {name: each for name, each in found.items() if each}


def _list_options(command: Any) -> list[Any]:
    return [each for each in command.params if each.param_type_name == "option"]


def _describe(parameter: Any) -> Field:
    kind = parameter.type
    known = [TYPES[base.__name__] for base in type(kind).__mro__ if base.__name__ in TYPES]
    schema: dict[str, Any] = dict(known[0] if known else {"type": "string"})
    limits = {"minimum": getattr(kind, "min", None), "maximum": getattr(kind, "max", None)}
    schema.update({name: value for name, value in limits.items() if value is not None})
    if hasattr(kind, "choices"):
        schema["enum"] = [getattr(each, "name", each) for each in kind.choices]
    if getattr(parameter, "is_flag", False) or getattr(parameter, "count", False):
        schema = {"type": "boolean"}
    elif parameter.nargs > 1:
        schema = {"type": "array", "items": schema, "minItems": parameter.nargs, "maxItems": parameter.nargs}
    name = max(parameter.opts, key=len) if parameter.param_type_name == "option" else parameter.name
    examples = [parameter.default] if type(parameter.default) in (str, int, float) else []
    # An option that prompts would otherwise wait for an answer.
    return field("argv", name, bool(parameter.required or getattr(parameter, "prompt", None)), schema, examples)


def _move_group_options(command: Any, words: list[str]) -> list[str]:
    """A probe names its subcommands first, but a group's own options must come before the subcommand's name."""
    inner = _list_subcommands(command).get(words[0]) if words else None
    if not inner:
        return words
    taken = {name for each in _list_options(inner) for name in each.opts}
    own = {name: each for each in _list_options(command) for name in each.opts if name not in taken}
    moved: list[str] = []
    kept: list[str] = []
    rest = words[1:]
    while rest and rest[0] != "--":
        option = own.get(rest[0].partition("=")[0])
        count = 1 + option.nargs if option and not (option.is_flag or option.count or "=" in rest[0]) else 1
        (moved if option else kept).extend(rest[:count])
        rest = rest[count:]
    return [*moved, words[0], *_move_group_options(inner, kept + rest)]
