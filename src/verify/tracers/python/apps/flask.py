"""Flask."""

from __future__ import annotations

import linecache
import re
from base64 import b64decode
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from traceback import print_exc
from typing import Any
from urllib.parse import unquote

from ..wrapping import safely
from .framework import SERVER_ERROR, Field, Response, Route, field, is_instance
from .handlers import find_functions, list_methods, list_project_modules
from .phases import start_serving
from .users import StandInUser, choose_user_value

INPUT = "request"
PARAMETER = re.compile(r"<(?:[^<>]*:)?(\w+)>")
SESSION_KEY = re.compile(r"""session(?:\[|\.get\()["'](\w+)["']|["'](\w+)["'] (?:not )?in session\b""")
CREATES_TABLES = re.compile(r"(init|create|setup)[-_]?(db|database|tables)")
CONVERTERS = {
    "IntegerConverter": {"type": "integer"},
    "FloatConverter": {"type": "number"},
    "UUIDConverter": {"type": "string", "format": "uuid"},
    "PathConverter": {"type": "string", "format": "path"},
    "UnicodeConverter": {"type": "string"},
}


def is_app(value: Any) -> bool:
    return is_instance(value, "flask", "Flask")


def is_part(value: Any) -> bool:
    return is_instance(value, "flask", "Blueprint")


def mount(part: Any) -> Any:
    app = import_module("flask").Flask(part.import_name)
    app.secret_key = "the key of a throw-away application"
    app.register_blueprint(part)
    return app


def list_routes(app: Any) -> Iterator[Route]:
    for rule in app.url_map.iter_rules():
        view = app.view_functions.get(rule.endpoint)
        fields = [_describe_parameter(name, converter) for name, converter in rule._converters.items()]
        for method in sorted((rule.methods or {"GET"}) - {"HEAD", "OPTIONS"}):
            handlers = [view]
            if hasattr(view, "view_class"):
                chosen = method.lower() if hasattr(view.view_class, method.lower()) else "dispatch_request"
                handlers += list_methods(view.view_class, chosen)
            if find_functions(*handlers):
                hooks = _list_hooks(app, rule.endpoint)
                yield Route(method, PARAMETER.sub(r"{\1}", rule.rule), [*hooks, *handlers], fields)


def send(app: Any, given: dict[str, Any]) -> Response:
    _start_once(app)
    if given.get("signedIn"):
        _sign_in(app)
    path, _, query = given["url"].partition("?")
    # Without a Host header, the client uses the name that the application is configured with.
    headers = [(name, value) for name, value in given["headers"] if (name, value) != ("host", "localhost")]
    client = app.test_client(use_cookies=False)
    start_serving()
    try:
        response = client.open(
            method=given["method"],
            headers=headers,
            data=b64decode(given["base64Body"]),
            environ_overrides={"PATH_INFO": unquote(path, "latin1"), "QUERY_STRING": query},
            buffered=True,
        )
        return Response(response.status_code, list(response.headers), response.get_data())
    except Exception:
        print_exc()
        return SERVER_ERROR


@cache
def _start_once(app: Any) -> None:
    app.config.update(WTF_CSRF_ENABLED=False, PROPAGATE_EXCEPTIONS=False)
    for name in filter(CREATES_TABLES.fullmatch, app.cli.commands):
        app.test_cli_runner().invoke(args=[name])


def _describe_parameter(name: str, converter: Any) -> Field:
    kind = type(converter).__name__
    if kind == "AnyConverter" and hasattr(converter, "items"):
        return field("params", name, True, {"type": "string", "enum": sorted(converter.items)})
    return field("params", name, True, CONVERTERS.get(kind, {"type": "string", "pattern": f"^(?:{converter.regex})$"}))


def _list_hooks(app: Any, endpoint: str) -> list[Any]:
    """The middleware, and the hooks of the application and of each blueprint around the endpoint."""
    names = endpoint.split(".")
    scopes = [None, *(".".join(names[:count]) for count in range(1, len(names)))]
    tables = (app.url_value_preprocessors, app.before_request_funcs, app.after_request_funcs)
    return [app.wsgi_app, *(hook for table in tables for scope in scopes for hook in table.get(scope, ()))]


def _sign_in(app: Any) -> None:
    """Fills in the keys of the session that the project reads to tell who the user is."""
    source = "".join(line for each in list_project_modules() for line in linecache.getlines(str(each.__file__)))
    keys = {first or second for first, second in SESSION_KEY.findall(source)}
    values = {key: value for key in keys if (value := choose_user_value(key)) is not None}
    manager = getattr(app, "login_manager", None)
    if manager:
        values.update(_user_id="1", _fresh=True)
        manager.session_protection = None
        load_user = manager._user_callback
        manager._user_callback = lambda key: safely(load_user, key) or StandInUser()
    app.secret_key = app.secret_key or "the key of a throw-away application"
    open_session = app.session_interface.open_session

    def open_signed_in(*args: Any) -> Any:
        session = open_session(*args)
        session.update(values)
        return session

    app.session_interface.open_session = open_signed_in
