"""Tells the application's start-up from its work on the input, which alone can be held against the project."""

from __future__ import annotations

from typing import Any

from ..attribution import application
from ..calls import hooks
from ..concurrency import keep_attribution
from ..wrapping import wrap


def start_serving() -> None:
    if application.phase == "starting" and not hooks.records_start_up:
        hooks.lines.clear()
        hooks.lines.fresh.clear()
    application.phase = "serving"


def keep_attribution_in_pools() -> None:
    """These run a function in a copy of the caller's context, which would hide the mark of the pool's own `submit`."""
    for place in ("anyio.to_thread:run_sync", "asyncio:to_thread"):
        wrap(place, _hand_over)


def _hand_over(call: Any, args: Any, kwargs: Any) -> Any:
    return call(keep_attribution(args[0]), *args[1:], **kwargs) if args else call(**kwargs)
