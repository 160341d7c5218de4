"""Headers that a library accepted. One that it refused raises, and leaves no event."""

from __future__ import annotations

from ..attribution import record
from ..values import to_text
from ..wrapping import observe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTERS = (
    "http.server:BaseHTTPRequestHandler.send_header",
    "http.client:HTTPConnection.putheader",
    "wsgiref.headers:Headers.__setitem__",
    "wsgiref.headers:Headers.add_header",
    "wsgiref.headers:Headers.setdefault",
    "email.message:Message.__setitem__",
    "email.message:Message.add_header",
    "werkzeug.datastructures:Headers.add",
    "werkzeug.datastructures:Headers.set",
    "django.http.response:ResponseHeaders.__setitem__",
    "starlette.datastructures:MutableHeaders.__setitem__",
    "tornado.web:RequestHandler.set_header",
)


def install() -> dict[str, Any]:
    for place in SETTERS:
        observe(place, _header, after=True, operation="header")
    observe("wsgiref.headers:Headers.__init__", _all, after=True)
    return {}


def _header(_result: Any, _self: Any, name: Any, *values: Any, **named: Any) -> None:
    value = ", ".join(to_text(each) for each in values or named.values())
    record("header", name=to_text(name), value=value)


def _all(_result: Any, headers: Any, *_: Any, **__: Any) -> None:
    for name, value in headers.items():
        _header(None, None, name, value)
