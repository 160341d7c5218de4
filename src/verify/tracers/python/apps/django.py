"""Django, with Django REST framework. An application is the resolver of its URLs."""

from __future__ import annotations

import linecache
import re
import sys
from base64 import b64decode
from importlib import import_module
from inspect import Parameter, signature, unwrap
from traceback import print_exc
from types import FunctionType, ModuleType
from typing import Any
from urllib.parse import unquote

from ..events import TARGET_FILE
from ..wrapping import safely
from .django_routes import list_routes as list_routes
from .django_user import add_api_key, sign_in
from .framework import SERVER_ERROR, Response, is_instance
from .handlers import find_functions, list_names, list_project_modules
from .phases import start_serving

INPUT = "request"
ANSWERS = re.compile(r"\w*Response\w*|render|redirect")


def has_urls() -> bool:
    settings = getattr(sys.modules.get("django.conf"), "settings", None)
    return bool(settings and settings.configured and getattr(settings, "ROOT_URLCONF", None))


def is_app(value: Any) -> bool:
    return is_instance(value, "django.urls", "URLResolver")


def is_part(value: Any) -> bool:
    """A list of URL patterns, or a view in the target's file."""
    if type(value) is list:
        return bool(value) and all(is_app(each) or is_instance(each, "django.urls", "URLPattern") for each in value)
    if "django.http" not in sys.modules or not (type(value) is FunctionType or _is_view_class(value)):
        return False
    functions = find_functions(*(vars(value).values() if _is_view_class(value) else [value]))
    if not functions or functions[-1].__code__.co_filename != TARGET_FILE:
        return False
    if _is_view_class(value):
        return not hasattr(value, "get_extra_actions") and not value.__subclasses__()
    view = functions[-1]
    answers = any(ANSWERS.fullmatch(name) for name in list_names([view]))
    return answers and view.__code__.co_varnames[:1] == ("request",) and not _is_helper(view.__name__)


def mount(part: Any) -> Any:
    settings, urls = import_module("django.conf").settings, import_module("django.urls")
    if not settings.configured:
        settings.configure(SECRET_KEY="the key of a throw-away application")
        import_module("django").setup()
    patterns = part if type(part) is list else [urls.path(_make_path(part), _make_view(part))]
    module = ModuleType("mounted_urls")
    # The site's own patterns stay, so that the view can still build links to them.
    vars(module)["urlpatterns"] = [*patterns, *(safely(lambda: urls.get_resolver().url_patterns) or [])]
    vars(module)["mounted_patterns"] = patterns
    return urls.get_resolver(module)


def send(app: Any, given: dict[str, Any]) -> Response:
    settings = import_module("django.conf").settings
    settings.ROOT_URLCONF = app.urlconf_name
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "localhost"]
    # The page for an error would show the source and the settings, which no deployed site does.
    settings.DEBUG_PROPAGATE_EXCEPTIONS = True
    # This loads the views, which is start-up work.
    safely(getattr, app, "url_patterns")
    client = import_module("django.test").Client()
    path, _, query = given["url"].partition("?")
    headers = dict(given["headers"])
    if given.get("signedIn"):
        safely(sign_in, client)
        safely(lambda: add_api_key(app.resolve(unquote(path)).func, headers))
    client.handler.load_middleware()
    cookies = [f"{name}={each.coded_value}" for name, each in client.cookies.items()]
    headers["cookie"] = "; ".join(filter(None, [headers.get("cookie"), *cookies]))
    content_type = headers.pop("content-type", "")
    headers.pop("content-length", None)
    environ = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers.items()}
    environ.update(PATH_INFO=unquote(path, "latin1"), QUERY_STRING=query)
    body = b64decode(given["base64Body"])
    start_serving()
    try:
        response = client.generic(given["method"], "/", body, content_type, settings.SECURE_SSL_REDIRECT, **environ)
        set_cookies = [("set-cookie", each.OutputString()) for each in response.cookies.values()]
        return Response(response.status_code, [*response.items(), *set_cookies], b"".join(response))
    except Exception:
        print_exc()
        return SERVER_ERROR


def _is_view_class(value: Any) -> bool:
    base = getattr(sys.modules.get("django.views"), "View", None)
    return bool(base and issubclass(type(value), type) and issubclass(value, base))


def _is_helper(name: str) -> bool:
    """A function that the project calls gets its arguments from that caller, not from a path."""
    call = re.compile(rf"(?<!def )\b{name}\(")
    files = [str(each.__file__) for each in list_project_modules()]
    return name.startswith("_") or any(call.search(line) for file in files for line in linecache.getlines(file))


def _make_view(part: Any) -> Any:
    return part.as_view() if _is_view_class(part) else part


def _make_path(part: Any) -> str:
    kind = part if _is_view_class(part) else getattr(part, "cls", None)
    function = find_functions(*(getattr(kind, name, None) for name in ("get", "post")), part)[:1] if kind else []
    given = signature(function[0] if function else unwrap(part)).parameters.values()
    needed = [
        each for each in given if each.kind is Parameter.POSITIONAL_OR_KEYWORD and each.default is Parameter.empty
    ]
    steps = [
        f"<{'int' if each.annotation in (int, 'int') else 'str'}:{each.name}>/"
        for each in needed
        if each.name not in ("self", "request")
    ]
    return f"mounted/{''.join(steps)}"
