"""FastAPI, and the Starlette routes under it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ..wrapping import safely
from .asgi import call_app
from .fastapi_fields import list_dependants, list_fields
from .fastapi_user import sign_in
from .framework import Response, Route, field, is_instance
from .handlers import HTTP_METHODS, find_functions, list_methods

INPUT = "request"


def is_app(value: Any) -> bool:
    return is_instance(value, "starlette.applications", "Starlette")


def is_part(value: Any) -> bool:
    return is_instance(value, "fastapi", "APIRouter")


def mount(part: Any) -> Any:
    app = import_module("fastapi").FastAPI()
    # A route whose path is empty needs a prefix.
    bare = any(not route.path for _, route, _ in _walk(part, "", []))
    app.include_router(part, prefix="/mounted" if bare else "")
    return app


def list_routes(app: Any) -> Iterator[Route]:
    for path, route, middleware in _walk(app, "", []):
        dependant = getattr(route, "dependant", None)
        dependencies = [each.call for each in list_dependants(dependant)[:-1]] if dependant else []
        fields = [field("params", name, True) for name in route.param_convertors]
        fields += list_fields(dependant) if dependant else []
        is_class = isinstance(route.endpoint, type)
        methods = route.methods or [each.upper() for each in HTTP_METHODS if hasattr(route.endpoint, each)]
        for method in sorted(set(methods) - {"HEAD", "OPTIONS"}):
            handlers = list_methods(route.endpoint, method.lower()) if is_class else [route.endpoint]
            if find_functions(*handlers):
                yield Route(method, path, [*middleware, *dependencies, *handlers], fields)


def send(app: Any, given: dict[str, Any]) -> Response:
    if given.get("signedIn"):
        safely(sign_in, app, [route.dependant for _, route, _ in _walk(app, "", []) if hasattr(route, "dependant")])
    return call_app(app, given)


def _walk(app: Any, prefix: str, outer: list[Any]) -> Iterator[tuple[str, Any, list[Any]]]:
    """Each HTTP route with its whole path and the middleware around it, through mounted applications."""
    middleware = [*outer, *(each for entry in getattr(app, "user_middleware", ()) for each in _list_middleware(entry))]
    # Newer versions keep an included router whole, and work out its routes when asked.
    expand = getattr(sys.modules.get("fastapi.routing"), "iter_route_contexts", list)
    for route in expand(getattr(app, "routes", [])):
        if is_instance(getattr(route, "original_route", route), "starlette.routing", "Mount"):
            yield from _walk(route.app, prefix + route.path, middleware)
        elif is_instance(getattr(route, "original_route", route), "starlette.routing", "Route"):
            yield prefix + route.path_format, route, middleware


def _list_middleware(entry: Any) -> list[Any]:
    options = getattr(entry, "kwargs", None) or getattr(entry, "options", {})
    return [*(getattr(entry.cls, name, None) for name in ("__call__", "dispatch")), options.get("dispatch")]
