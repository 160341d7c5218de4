"""Rows of Django's models from the throw-away database, and requests."""

from __future__ import annotations

import sys
from contextlib import suppress
from importlib import import_module as load
from typing import Any

from .plain import assign


def is_model(kind: type) -> bool:
    return "django.db.models" in sys.modules and issubclass(kind, sys.modules["django.db.models"].Model)


def is_request(kind: type) -> bool:
    return "django.http" in sys.modules and issubclass(kind, sys.modules["django.http"].HttpRequest)


def make_model(kind: Any, fields: dict[str, Any]) -> Any:
    """Each table starts with one row, to which the others refer, so the user of a request owns every object."""
    if kind._meta.abstract:
        kind = next(each for each in load("django.apps").apps.get_models() if issubclass(each, kind))
    # Many methods work on a row that is not saved, and the others then raise an error of their own.
    row = kind()
    with suppress(load("django.db").DatabaseError):
        row = kind._base_manager.first() or row
    assign(row, fields)
    if fields:
        with suppress(load("django.db").DatabaseError), load("django.db.transaction").atomic():
            row.save()
    return row


def make_request(fields: dict[str, Any]) -> Any:
    """`method`, `path`, `GET`, `POST`, `body` and `headers` shape the request. Other fields become attributes."""
    rest = dict(fields)
    form, body, path = rest.pop("POST", None), rest.pop("body", b""), rest.pop("path", "/")
    method = rest.pop("method", "POST" if form or body else "GET")
    encode = load("django.utils.http").urlencode
    headers = {f"HTTP_{key.upper().replace('-', '_')}": value for key, value in rest.pop("headers", {}).items()}
    request = (
        load("django.test")
        .RequestFactory(SERVER_NAME="localhost")
        .generic(
            method,
            path,
            encode(form, True) if form else body,
            "application/x-www-form-urlencoded" if form else "application/json",
            QUERY_STRING=encode(rest.pop("GET", {}), True),
            **headers,
        )
    )
    apps = load("django.apps").apps
    if "user" not in rest and apps.is_installed("django.contrib.auth"):
        request.user = make_model(load("django.contrib.auth").get_user_model(), {})
    request.session = load("django.contrib.sessions.backends.signed_cookies").SessionStore()
    request._messages = load("django.contrib.messages.storage.session").SessionStorage(request)
    vars(request).update(rest)
    return request
