"""Connections and name lookups, with the URL where an HTTP client knows it."""

from __future__ import annotations

from ..attribution import record
from ..events import order
from ..values import clip, to_text
from ..wrapping import observe, within
from . import network_replies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def install() -> dict[str, Any]:
    # First, so that the wrappers below still see each call.
    if "data" in order:
        network_replies.install()
    observe("urllib.request:AbstractHTTPHandler.do_open", _urllib, operation="connect")
    observe("http.client:HTTPConnection.request", _http_client, operation="connect")
    observe("socket:create_connection", _connection, operation="connect")
    for place in (
        "requests.adapters:HTTPAdapter.send",
        "httpx._transports.default:HTTPTransport.handle_request",
        "httpx._transports.default:AsyncHTTPTransport.handle_async_request",
    ):
        observe(place, lambda _self, request, *_, **__: _url(str(request.url)), operation="connect")
    observe("aiohttp.client:ClientSession._request", lambda _self, _method, url, **_: _url(str(url)))
    return {
        "socket.getaddrinfo": _socket,
        "socket.gethostbyname": _socket,
        "socket.connect": _address,
        "socket.sendto": _address,
    }


def _urllib(_handler: Any, _connection: Any, request: Any, **_: Any) -> None:
    _url(request.full_url)


def _http_client(connection: Any, method: str, url: str, *_: Any, **__: Any) -> None:
    scheme = "https" if connection.default_port == 443 else "http"
    port = "" if connection.port == connection.default_port else f":{connection.port}"
    whole = url if "://" in url.partition("?")[0] else f"{scheme}://{connection.host}{port}{url}"
    record("connect", host=to_text(connection.host), port=connection.port, url=clip(whole))


def _connection(address: Any, *_: Any, **__: Any) -> None:
    """The `tcp://` URL marks this as a connection, and not only a name lookup."""
    host = to_text(address[0])
    record("connect", host=host, port=int(address[1]), url=f"tcp://{host}:{address[1]}")


def _url(url: str) -> None:
    parts = __import__("urllib.parse").parse.urlsplit(url)
    port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    record("connect", host=clip(parts.hostname or ""), port=port, url=clip(url))


def _address(_socket_object: Any, address: Any) -> None:
    if isinstance(address, tuple):
        _socket(*address)


def _socket(host: Any, port: Any = None, *_: Any) -> None:
    if host and not within.operations.get("connect"):
        record("connect", host=to_text(host), port=int(port) if str(port).isdigit() else None)
