"""Whose doing an event is: the target's, the probe's, or nobody's."""

from __future__ import annotations

from _contextvars import ContextVar
from sys import _getframe

from .events import PROBE_FILE, ROOT, TARGET_FILE, emit, in_workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType

# Whether the target started this task, thread or callback. It decides when the stack does not.
started_by_target: ContextVar[bool] = ContextVar("started_by_target", default=False)
# The target's code and that of the functions inside it, by `id`: a file name can be forged.
target_codes: dict[int, CodeType] = {}
before_evidence: list[Callable[[], None]] = []


def record(kind: str, /, **fields: object) -> None:
    """Emits what reached a sink, unless a module is being loaded."""
    mine, at, loading = locate()
    if loading:
        return
    if mine:
        for check in before_evidence:
            check()
    emit(kind, mine, at, **fields)


def locate(skip: int = 1, imports: bool = True) -> tuple[bool, str | None, bool]:
    """Whether this is the target's doing, the innermost place in the workspace, and whether a module is loading."""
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
            # Below lies whoever runs the event loop, not whoever scheduled this.
            break
        frame = frame.f_back
    return started_by_target.get(), at, False
