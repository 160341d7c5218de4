"""The two jobs that concern an application: listing its routes, and giving it one request or command."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

from ..arguments import plant
from ..attribution import application
from ..calls import hooks
from ..events import emit, order
from ..instrument import FUNCTIONS, walk
from ..loading import import_target, start_project
from ..values import clip
from ..wrapping import wrap
from .find import Application, Finder, load
from .framework import Route
from .handlers import find_functions, list_names, locate_function
from .phases import keep_attribution_in_pools
from .rows import find_examples

MAX_ROUTES = 2000


def run_application(definition: Any) -> None:
    application.phase = "starting"
    keep_attribution_in_pools()
    # A factory or a decorator does its own work at start-up. For other targets, a call then says nothing of the input.
    hooks.records_start_up = any(isinstance(node, FUNCTIONS) for node in walk(definition.body))
    # A script may start its server without asking whether it is the main module.
    for place in ("flask.app:Flask.run", "uvicorn:run", "waitress:serve"):
        wrap(place, lambda *_: None)
    if order.get("listRoutes"):
        _list_routes()
    else:
        _send(order["data"])


def _list_routes() -> None:
    start_project()
    finder = Finder()
    listed = list(_find_routes(finder))
    for each, route in listed[:MAX_ROUTES]:
        _emit_route(each.reference, route)
    if not listed and finder.failures:
        emit("unresolved", reason=f"the application did not load: {'; '.join(finder.failures)}")


def _find_routes(finder: Finder) -> Iterator[tuple[Application, Route]]:
    served: set[Any] = set()
    for find in (finder.find_apps, finder.find_parts):
        found = [(each, finder.attempt(each.reference, _read_routes, each) or []) for each in find()]
        # The application that the user named comes first. Then an outer router or group, before those that it includes.
        found.sort(key=lambda pair: (not pair[0].reference.startswith(order["project"].get("app", ":")), -len(pair[1])))
        for each, routes in found:
            fresh = [route for route in routes if route.handlers[-1].__code__ not in served]
            served.update(handler.__code__ for route in fresh for handler in route.handlers)
            yield from ((each, route) for route in fresh)
        # A router on its own lacks the middleware of the application that failed, which may be what makes it safe.
        if finder.failures and not any(routes and each.framework.INPUT == "request" for each, routes in found):
            return


def _read_routes(found: Application) -> list[Route]:
    routes = [each._replace(handlers=find_functions(*each.handlers)) for each in found.framework.list_routes(found.app)]
    return [each for each in routes if each.handlers]


def _emit_route(reference: str, route: Route) -> None:
    places = dict.fromkeys(locate_function(each) for each in route.handlers)
    fields = list({(each["in"], each["name"]): dict(each) for each in route.fields}.values())
    for each in fields:
        if each["in"] in ("params", "query", "form", "json"):
            each["examples"] = [*each["examples"], *find_examples(each, route.path, list_names(route.handlers))]
    emit(
        "route",
        app=reference,
        method=route.method,
        path=route.path,
        handlers=[{"file": file, "line": line} for file, line in places],
        fields=json.loads(json.dumps(fields, default=str, skipkeys=True), parse_constant=str),
    )


def _send(data: dict[str, Any]) -> None:
    try:
        plant(data.get("files", {}))
    except OSError as error:
        emit("unresolved", reason=f"the probe's files cannot be planted: {error}")
        return
    os.environ.update(data.get("env", {}))
    given = order.get("request") or data["command"]
    start_project()
    finder = Finder()
    found = _choose_app(finder, given)
    if not found:
        kind = "command" if "argv" in given else "web application"
        emit(
            "unresolved",
            reason="; ".join(finder.failures) or f"no {kind} was found. Set `app` in overclaim.verify.yaml",
        )
        return
    # Importing the target's module may add routes, as it did when they were listed.
    finder.attempt("the target", import_target)
    _emit_answer("response", found, given)
    if given.get("visit"):
        _emit_answer("page", found, given["visit"])


def _emit_answer(kind: str, found: Application, given: dict[str, Any]) -> None:
    status, headers, body = found.framework.send(found.app, given)
    pairs = [[name.lower(), clip(value)] for name, value in headers]
    emit(kind, status=status, headers=pairs, body=clip(body.decode("utf-8", "replace")))


def _choose_app(finder: Finder, given: dict[str, Any]) -> Application | None:
    if given.get("app"):
        chosen: Application | None = finder.attempt(given["app"], load, given["app"])
        return chosen
    kind = "command" if "argv" in given else "request"
    return next((each for each, _ in _find_routes(finder) if kind == each.framework.INPUT), None)
