"""The hooks that the instrumented target calls, and the events of its outermost calls."""

from __future__ import annotations

from sys import _getframe, modules

from . import pollution, tamper
from .attribution import application, is_inside_target, locate, started_by_target
from .events import dropped, emit, order
from .values import MAX_ITEMS, class_attribute, clip, snapshot
from .wrapping import safely

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

MAX_CALLS = 200
VARARGS, VARKEYWORDS, GENERATOR, ASYNC_GENERATOR = 0x4, 0x8, 0x20, 0x200


class Lines(dict[str, None]):
    """Looked up before each statement, so that a line that has run before costs no call."""

    def __init__(self) -> None:
        self.fresh: set[int] = set()

    def __missing__(self, span: str) -> None:
        first, last = span.split()
        self.fresh.update(range(int(first), int(last) + 1))
        self[span] = None

    def flush(self) -> None:
        fresh, self.fresh = self.fresh, set()
        if fresh:
            emit("lines", lines=sorted(fresh))


class NestedCall:
    """A call of the target from within itself."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass


class Call(NestedCall):
    def __init__(self, frame: FrameType) -> None:
        self.frame = frame
        self.at = f"{order['target']['file']}:{frame.f_lineno}"
        self.generates = bool(frame.f_code.co_flags & (GENERATOR | ASYNC_GENERATOR))
        self.value: Any = [] if self.generates else None
        self.names, self.args = _arguments(frame)
        self.receiver: Any = None
        if hooks.has_receiver and self.names:
            self.names.pop(0)
            self.receiver = self.args.pop(0)

    def __enter__(self) -> None:
        tamper.before_call(self.receiver)
        self.canaries = pollution.find_canaries()
        emit("call", True, self.at, names=self.names, **self._state())
        hooks.open[self.frame] = self
        # A suspended generator shares its caller's context, and must not mark that as the target's.
        self.token = None if self.generates or application.phase else started_by_target.set(True)

    def __exit__(self, *outcome: Any) -> None:
        hooks.open.pop(self.frame, None)
        if self.token:
            safely(started_by_target.reset, self.token)
        if hooks.held is not self:
            self.end(self.value, None if isinstance(outcome[1], GeneratorExit) else outcome[1])

    def end(self, value: object, error: BaseException | None) -> None:
        if isinstance(error, MemoryError):
            hooks.reserve = b""
        tamper.after_call()
        pollution.report(self.canaries, self.at)
        hooks.lines.flush()
        if error is None or is_successful_exit(error):
            emit("return", True, self.at, value=snapshot(value), **self._state())
        else:
            hooks.reported = error
            report_exception(error, True, self.at)

    def _state(self) -> dict[str, Any]:
        return {"args": [snapshot(each) for each in self.args], "self": snapshot(self.receiver)}


class Hooks:
    def __init__(self) -> None:
        self.lines = Lines()
        self.open: dict[FrameType, Call] = {}
        self.has_receiver = False
        self.count = 0
        # Whether the first call, and lines, count while an application starts.
        self.records_start_up = False
        # Freed to make room for reporting a MemoryError. Its pages are never touched.
        self.reserve = bytes(8 << 20)
        self.reported: BaseException | None = None
        # A data probe holds the call open and ends it itself, to record the value that the target's decorators return.
        self.holding = False
        self.held: Call | None = None
        self.building = False

    def enter(self) -> NestedCall:
        frame = _getframe(1)
        if application.phase == "starting" and (self.count or not self.records_start_up):
            return NESTED_CALL
        if self.building or frame.f_back in self.open or self.held:
            return NESTED_CALL
        if is_inside_target(frame.f_back) if application.phase else frame.f_back and locate(3)[0]:
            return NESTED_CALL
        if self.count >= MAX_CALLS and not self.holding:
            dropped.add("call")
            tamper.before_call(None)
            return NESTED_CALL
        self.count += 1
        call = Call(frame)
        if self.holding:
            self.held = call
        return call

    def returning(self, value: object) -> object:
        call = self.open.get(_getframe(1))
        if call and not call.generates:
            call.value = value
        return value

    def leaving_probe_function(self, value: object = None) -> object:
        if self.open:
            tamper.during_call()
        return value

    def yielding(self, value: object) -> object:
        call = self.open.get(_getframe(1))
        if call and len(call.value) < MAX_ITEMS:
            call.value.append(value)
        return value


NESTED_CALL = NestedCall()
hooks = Hooks()


def is_successful_exit(error: BaseException) -> bool:
    """Whether it ends the program with status 0, as `sys.exit()` and click's `ctx.exit()` do."""
    if isinstance(error, SystemExit):
        return error.code is None or (isinstance(error.code, int) and error.code == 0)
    click_exit = getattr(modules.get("click.exceptions"), "Exit", ())
    return isinstance(error, click_exit) and getattr(error, "exit_code", None) == 0


def report_exception(error: BaseException, in_target: bool, at: str | None = None) -> None:
    kind = "memory" if isinstance(error, MemoryError) else "ordinary"
    if isinstance(error, RecursionError):
        kind = "recursion"
    name = class_attribute(type(error), "__name__")
    emit("exception", in_target, at, name=name, message=clip(safely(str, error) or ""), kind=kind)


def _arguments(frame: FrameType) -> tuple[list[str], list[Any]]:
    code = frame.f_code
    count = code.co_argcount + code.co_kwonlyargcount
    count += bool(code.co_flags & VARARGS) + bool(code.co_flags & VARKEYWORDS)
    names = list(code.co_varnames[:count])
    if code.co_flags & VARARGS:
        names.insert(code.co_argcount, names.pop(code.co_argcount + code.co_kwonlyargcount))
    values = frame.f_locals
    return names, [values.get(name) for name in names]
