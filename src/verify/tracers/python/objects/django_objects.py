"""Django's models, saved in the throw-away database, and its requests."""

from __future__ import annotations

import sys
from importlib import import_module as load
from typing import Any

from .plain import MAKERS, make_text

MAKER_BY_FIELD = {
    "DateTimeField": "datetime.datetime",
    "DateField": "datetime.date",
    "DurationField": "datetime.timedelta",
    "UUIDField": "uuid.UUID",
    "BinaryField": "builtins.bytes",
    "JSONField": "collections.Mapping",
}
# One row of each model is shared by all that refer to it, so that a user owns the objects that are made with it.
rows: dict[type, Any] = {}


def is_model(kind: type) -> bool:
    return "django.db.models" in sys.modules and issubclass(kind, sys.modules["django.db.models"].Model)


def is_request(kind: type) -> bool:
    return "django.http" in sys.modules and issubclass(kind, sys.modules["django.http"].HttpRequest)


def make_model(kind: Any, fields: dict[str, Any], parents: tuple[type, ...] = ()) -> Any:
    if kind._meta.abstract:
        kind = next(each for each in load("django.apps").apps.get_models() if issubclass(each, kind))
    if not fields and kind in rows:
        return rows[kind]
    values = dict(fields)
    for field in kind._meta.concrete_fields:
        if field.name in values or field.attname in values or field.null or field.has_default() or field.auto_created:
            continue
        if not field.is_relation:
            values[field.name] = _make_value(field)
        elif field.related_model not in parents:
            values[field.name] = make_model(field.related_model, {}, (*parents, kind))
    row = kind(**values)
    try:
        with load("django.db.transaction").atomic():
            row.save()
    except load("django.db").DatabaseError:
        # Many methods work on a row that is not saved, and the others then raise an error of their own.
        return row
    rows.setdefault(kind, row)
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


def _make_value(field: Any) -> Any:
    kind = field.get_internal_type()
    if field.choices:
        return field.flatchoices[0][0]
    if kind in MAKER_BY_FIELD:
        return MAKERS[MAKER_BY_FIELD[kind]](field.name)
    if not field.empty_strings_allowed:
        return {"BooleanField": False, "TimeField": "12:00", "GenericIPAddressField": "192.0.2.1"}.get(kind, 1)
    if field.blank and not field.unique:
        return ""
    taken = len(rows) if field.unique and field.model in rows else ""
    return f"{taken}{make_text(field.name)}"[: field.max_length]
