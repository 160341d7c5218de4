"""Carries attribution into the threads, tasks and callbacks that the target starts."""

from __future__ import annotations

from .attribution import locate, started_by_target
from .wrapping import wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def install() -> None:
    wrap("_thread:start_new_thread", lambda call, args, kwargs: call(keep_attribution(args[0]), *args[1:], **kwargs))
    wrap("threading:Thread.start", _start_thread)
    wrap("concurrent.futures.thread:ThreadPoolExecutor.submit", _submit_callback)
    wrap("concurrent.futures._base:Future.add_done_callback", _submit_callback)
    # These two copy the current context.
    for place in ("asyncio.base_events:BaseEventLoop.create_task", "asyncio.events:Handle.__init__"):
        wrap(place, lambda call, args, kwargs: keep_attribution(call)(*args, **kwargs))


def keep_attribution(function: Any, by_target: bool | None = None) -> Any:
    """Wraps a function so that, whenever it runs, it is attributed to whoever is running now."""
    owner = locate()[0] if by_target is None else by_target

    def run(*args: Any, **kwargs: Any) -> Any:
        token = started_by_target.set(owner)
        try:
            return function(*args, **kwargs)
        finally:
            started_by_target.reset(token)

    return run


def _start_thread(call: Any, args: Any, kwargs: Any) -> Any:
    args[0].run = keep_attribution(args[0].run)
    return call(*args, **kwargs)


def _submit_callback(call: Any, args: Any, kwargs: Any) -> Any:
    if len(args) < 2:
        return call(*args, **kwargs)
    return call(args[0], keep_attribution(args[1]), *args[2:], **kwargs)
