"""Decides who caused an event: the target, the probe, or neither."""

from __future__ import annotations

from _contextvars import ContextVar
from sys import _getframe

from .events import PROBE_FILE, ROOT, TARGET_FILE, emit, in_workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType

# Whether the target started this task, thread or callback. Used when neither it nor the probe is on the stack.
started_by_target: ContextVar[bool] = ContextVar("started_by_target", default=False)
# The target's code and that of the functions inside it, by `id`, since a file name can be forged.
target_codes: dict[int, CodeType] = {}
# Called before each event that the target caused.
before_target_event: list[Callable[[], None]] = []


def record(kind: str, /, **fields: object) -> None:
    """Emits an event for a sink (a call that matters to security), unless a module is being loaded."""
    by_target, at, loading = locate()
    if loading:
        return
    if by_target:
        for check in before_target_event:
            check()
    emit(kind, by_target, at, **fields)


def locate(skip: int = 1, imports: bool = True) -> tuple[bool, str | None, bool]:
    """Whether the target caused this call, the innermost line in the workspace, and whether a module is loading."""
    at = None
    frame: FrameType | None = _getframe(skip)
    while frame:
        code = frame.f_code
        file = code.co_filename
        if file == PROBE_FILE:
            return False, at or f"probe:{frame.f_lineno}", False
        if imports and file.startswith("<frozen importlib"):
            return False, at, True
        if at is None and in_workspace(file):
            at = f"{file[len(ROOT) + 1 :]}:{frame.f_lineno}"
        if file == TARGET_FILE and id(code) in target_codes:
            return True, at, False
        if code.co_name == "_run" and file.endswith("asyncio/events.py"):
            # The outer frames belong to whoever runs the event loop, not to whoever scheduled this callback.
            break
        frame = frame.f_back
    return started_by_target.get(), at, False
