"""Calls an ASGI application as a server would. FastAPI's own test client needs httpx, which many projects lack."""

from __future__ import annotations

from base64 import b64decode
from functools import cache
from importlib import import_module
from traceback import print_exc
from typing import Any
from urllib.parse import unquote

from .framework import SERVER_ERROR, Response
from .phases import start_serving

START_UP_SECONDS = 5
GRACE_SECONDS = 1
# An endless stream, such as one of server-sent events, is read for this long.
STREAM_SECONDS = 3


def call_app(app: Any, given: dict[str, Any]) -> Response:
    asyncio = import_module("asyncio")
    loop, state, lifespan = _start_once(asyncio, app)
    running = {lifespan, *asyncio.all_tasks(loop)}
    start_serving()
    response: Response = loop.run_until_complete(_request(asyncio, app, given, state))
    started = asyncio.all_tasks(loop) - running
    if started:
        loop.run_until_complete(asyncio.wait(started, timeout=GRACE_SECONDS))
    return response


@cache
def _start_once(asyncio: Any, app: Any) -> tuple[Any, dict[str, Any], Any]:
    # Not `asyncio.run`, which would wait for every task that the application keeps running.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    state: dict[str, Any] = {}
    return loop, state, loop.run_until_complete(_start_up(asyncio, app, state))


async def _start_up(asyncio: Any, app: Any, state: dict[str, Any]) -> Any:
    """A start-up that fails, as it does when it needs the network, may still leave routes that work."""
    inbox, answered = asyncio.Queue(), asyncio.Event()
    inbox.put_nowait({"type": "lifespan.startup"})

    async def send(_message: Any) -> None:
        answered.set()

    async def run() -> None:
        try:
            await app({"type": "lifespan", "asgi": {"version": "3.0"}, "state": state}, inbox.get, send)
        except Exception:
            print_exc()
        answered.set()

    task = asyncio.create_task(run())
    await asyncio.wait([asyncio.create_task(answered.wait())], timeout=START_UP_SECONDS)
    return task


async def _request(asyncio: Any, app: Any, given: dict[str, Any], state: dict[str, Any]) -> Response:
    path, _, query = given["url"].partition("?")
    scope = {
        "type": "http",
        "asgi": {"version": "3.0"},
        "http_version": "1.1",
        "method": given["method"],
        "scheme": "http",
        "path": unquote(path),
        "raw_path": path.encode(),
        "root_path": "",
        "query_string": query.encode(),
        "headers": [(name.encode(), value.encode()) for name, value in given["headers"]],
        "client": ("127.0.0.1", 50000),
        "server": ("localhost", 80),
        "state": dict(state),
    }
    inbox = asyncio.Queue()
    inbox.put_nowait({"type": "http.request", "body": b64decode(given["base64Body"])})
    messages: list[dict[str, Any]] = []

    async def send(message: dict[str, Any]) -> None:
        messages.append(message)
        if message["type"] == "http.response.start":
            asyncio.get_running_loop().call_later(STREAM_SECONDS, inbox.put_nowait, {"type": "http.disconnect"})

    try:
        await app(scope, inbox.get, send)
    except Exception:
        print_exc()
        # A background task that fails does so after the whole response has gone.
        if len(messages) < 2 or messages[-1].get("more_body") or messages[0]["status"] == 500:
            return SERVER_ERROR
    if not messages:
        return SERVER_ERROR
    headers = [(name.decode("latin1"), value.decode("latin1")) for name, value in messages[0].get("headers", ())]
    return Response(messages[0]["status"], headers, b"".join(each.get("body", b"") for each in messages))
