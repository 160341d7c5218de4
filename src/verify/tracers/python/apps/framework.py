"""What each framework's module provides, and the shapes of `request.ts` that it fills in."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

Field = dict[str, Any]


class Route(NamedTuple):
    method: str
    path: str
    # Whatever the framework calls, in order, with the handler last. Only the project's functions are reported.
    handlers: list[Any]
    fields: list[Field]


class Response(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


SERVER_ERROR = Response(500, [], b"")


class Framework(Protocol):
    # `request` or `command`.
    INPUT: str

    def is_app(self, value: Any) -> bool: ...

    def is_part(self, value: Any) -> bool:
        """Whether it has handlers but needs an application, as a blueprint does."""

    def mount(self, part: Any) -> Any:
        """Returns a fresh application that serves the part."""

    def list_routes(self, app: Any) -> Iterator[Route]: ...

    def send(self, app: Any, given: dict[str, Any]) -> Response:
        """Gives it a request or a command, and calls `start_serving` once all start-up work is done."""


def field(place: str, name: str, required: bool, schema: Any = None, examples: Any = None) -> Field:
    return {"in": place, "name": name, "required": required, "schema": schema or {}, "examples": examples or []}


def is_instance(value: Any, module: str, name: str) -> bool:
    """Imports nothing, and does not ask the value for its class, which would wake a proxy such as Flask's `request`."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and issubclass(type(value), kind)
