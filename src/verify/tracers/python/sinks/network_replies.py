"""Answers the target's HTTP requests and name lookups in-process, so that code which needs them can return."""

from __future__ import annotations

import sys
from io import BytesIO

from ..attribution import locate, record
from ..events import CANARY, in_workspace, order
from ..values import to_text
from ..wrapping import within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PUBLIC_ADDRESS = "93.184.216.34"
PRIVATE_ADDRESS = "10.255.255.1"
WEB_PORTS = (None, 0, 80, 443, "80", "443", "http", "https")
BODY = b'{"id":1,"name":"sample"}'
HEADERS = {"Content-Type": "application/json", "Content-Length": str(len(BODY)), "Connection": "close"}


def install() -> None:
    for module in ("http.client", "urllib3.connection"):
        for kind in ("HTTPConnection", "HTTPSConnection"):
            wrap(f"{module}:{kind}.connect", _connect)
    wrap("httpx._transports.default:HTTPTransport.handle_request", _answer_httpx)
    wrap("httpx._transports.default:AsyncHTTPTransport.handle_async_request", _answer_async_httpx)
    # With a network, a child process or native code could really connect to the address in an answer.
    if order.get("isSandboxed"):
        for name in ("getaddrinfo", "gethostbyname", "gethostbyname_ex"):
            wrap(f"socket:{name}", _look_up)


class AnsweredSocket:
    """As much of a socket as `http.client` and urllib3 use."""

    def makefile(self, *_: Any, **__: Any) -> BytesIO:
        headers = "".join(f"{name}: {value}\r\n" for name, value in HEADERS.items())
        return BytesIO(f"HTTP/1.1 200 OK\r\n{headers}\r\n".encode() + BODY)

    def _ignore(self, *_: Any) -> None:
        pass

    sendall = settimeout = setsockopt = shutdown = close = _ignore


def _is_answered() -> bool:
    """A module that polls a service while it loads would never finish loading if it got answers."""
    by_target, _, loading = locate()
    return by_target and not loading


def _connect(call: Any, args: Any, kwargs: Any) -> Any:
    if not _is_answered():
        return call(*args, **kwargs)
    connection = args[0]
    if not within.operations.get("connect"):
        # The event that the real method gives: urllib3 starts with a lookup, and `http.client` with a connection.
        host, port = to_text(connection.host), connection.port
        record(
            "connect", host=host, port=port, url=f"tcp://{host}:{port}" if call.__module__ == "http.client" else None
        )
    connection.sock = AnsweredSocket()
    connection.is_verified = True
    return None


def _answer_httpx(call: Any, args: Any, kwargs: Any) -> Any:
    return _build_httpx_reply(*args, **kwargs) or call(*args, **kwargs)


def _answer_async_httpx(call: Any, args: Any, kwargs: Any) -> Any:
    reply = _build_httpx_reply(*args, **kwargs)
    return sys.modules["asyncio"].sleep(0, reply) if reply and "asyncio" in sys.modules else call(*args, **kwargs)


def _build_httpx_reply(_transport: Any, request: Any) -> Any:
    if request.url.scheme not in ("http", "https") or not _is_answered():
        return None
    httpx = sys.modules["httpx"]
    return httpx.Response(200, headers=HEADERS, stream=httpx.ByteStream(b"" if request.method == "HEAD" else BODY))


def _look_up(call: Any, args: Any, kwargs: Any) -> Any:
    named = dict(kwargs)
    host = args[0] if args else named.pop("host", None)
    port = args[1] if len(args) > 1 else named.get("port")
    # A database driver gets no reply, so its lookup fails as it would with no network.
    is_for_web = port in WEB_PORTS or in_workspace(sys._getframe(2).f_code.co_filename)
    name = (host.decode("latin1") if isinstance(host, bytes) else host if isinstance(host, str) else "").lower()
    if not (is_for_web and _needs_name_server(name) and _is_answered()):
        return call(*args, **kwargs)
    sys.audit("socket.getaddrinfo", host, port, 0, 0, 0)
    address = PRIVATE_ADDRESS if CANARY in name else PUBLIC_ADDRESS
    if call.__name__ == "gethostbyname_ex":
        return name, [], [address]
    return within.run("connect", True, call, (address, *args[1:]), named)


def _needs_name_server(name: str) -> bool:
    if not name or ":" in name or name.rstrip(".").rpartition(".")[2] == "localhost":
        return False
    try:
        sys.modules["_socket"].inet_aton(name)
    except OSError:
        return True
    return False
