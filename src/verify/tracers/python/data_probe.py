"""Makes a data probe's call."""

from __future__ import annotations

import os
from types import AsyncGeneratorType, CoroutineType, GeneratorType

from . import arguments, pollution
from .arguments import UnresolvedError, build, plant
from .attribution import started_by_target, target_codes
from .calls import hooks
from .events import emit, order
from .loading import import_target
from .values import MAX_ITEMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GRACE_SECONDS = 1


def _needs_objects(data: dict[str, Any] | None) -> bool:
    if not data or data.get("request") or data.get("command"):
        return False
    text = repr(data)
    given = data.get("construct") or {}
    is_method = "." in order["target"]["name"] and not (given.get("args") or given.get("kwargs"))
    return (
        is_method
        or "via" in data
        or any(f"{{'${key}':" in text for key in ("instance", "call", "get", "assign", "step"))
    )


# The tracer's modules cannot be imported once the project's have been put first.
if _needs_objects(order.get("data")):
    from .objects import builders


def run_data(data: dict[str, Any], definition: Any) -> None:
    try:
        plant(data.get("files", {}))
    except OSError as error:
        emit("unresolved", reason=f"the probe's files cannot be planted: {error}")
        return
    os.environ.update(data.get("env", {}))
    pollution.also_scanned.append(vars(arguments))
    module = import_target()
    try:
        function, args, kwargs = _prepare(module, data, definition)
    except UnresolvedError as error:
        emit("unresolved", reason=str(error))
        return
    # A caller may call the target many times, and what the caller returns is not the target's.
    hooks.holding = "via" not in data
    try:
        value = _finish(function(*args, **kwargs))
    except BaseException as error:
        if hooks.held:
            hooks.held.end(None, error)
        elif hooks.holding or not hooks.count:
            raise
    else:
        if hooks.held:
            hooks.held.end(value, None)


def _prepare(module: Any, data: dict[str, Any], definition: Any) -> tuple[Any, list[Any], dict[str, Any]]:
    """Builds the call. If that runs the target, as a constructor may, nothing of it counts as the target's."""
    codes = dict(target_codes)
    target_codes.clear()
    hooks.building = True
    lines = set(hooks.lines.fresh)
    uses_objects = _needs_objects(data)
    try:
        if uses_objects:
            builders.install(module)
            builders.run_setup(data.get("setup", []))
        construct = build(data.get("construct") or {})
        args, kwargs = build(data.get("args", [])), build(data.get("kwargs", {}))
        if "via" in data:
            return builders.find_caller(data["via"], construct.get("receiver")), args, kwargs
        return _resolve(module, construct, definition), args, kwargs
    finally:
        target_codes.update(codes)
        hooks.building = False
        if uses_objects:
            emit("built")
        hooks.lines.clear()
        hooks.lines.fresh = lines


def _resolve(module: Any, construct: Any, definition: Any) -> Any:
    *path, name = order["target"]["name"].split(".")
    owner = module
    for step in path:
        owner = getattr(owner, step, None)
        if not isinstance(owner, type):
            raise UnresolvedError(f"{step} is no class once the module has loaded, so only a script can reach {name}")
    if path and name.startswith("__") and not name.endswith("__"):
        name = f"_{path[-1].lstrip('_')}{name}"
    if name not in vars(owner):
        raise UnresolvedError(f"{name} is not defined once the module has loaded")
    member = vars(owner)[name]
    if path and name in ("__init__", "__new__", "__post_init__"):
        return _make_instantiable(owner)
    if not path or isinstance(member, (staticmethod, classmethod)):
        return getattr(owner, name)
    instance = _construct(_make_instantiable(owner), construct)
    decorators = [getattr(each, "attr", getattr(each, "id", "")) for each in definition.decorator_list]
    if "setter" in decorators:
        return lambda *args, **kwargs: setattr(instance, name, *args, *kwargs.values())
    if "deleter" in decorators:
        return lambda: delattr(instance, name)
    if isinstance(member, property) or any(each.endswith("property") for each in decorators):
        return lambda: getattr(instance, name)
    return member.__get__(instance, owner) if hasattr(member, "__get__") else member


def _make_instantiable(kind: Any) -> Any:
    if getattr(kind, "__abstractmethods__", None):
        kind.__abstractmethods__ = frozenset()
    return kind


def _construct(kind: Any, construct: Any) -> Any:
    if "receiver" in construct:
        if not isinstance(construct["receiver"], kind):
            raise UnresolvedError(f"the receiver is a {type(construct['receiver']).__name__}, not a {kind.__name__}")
        return construct["receiver"]
    if construct.get("args") or construct.get("kwargs"):
        return kind(*construct.get("args", []), **construct.get("kwargs", {}))
    try:
        return builders.make_receiver(kind)
    except Exception:
        return kind.__new__(kind)


def _finish(value: Any) -> Any:
    """Runs a returned coroutine, generator or context manager, whose body has not run yet."""
    if isinstance(value, (CoroutineType, AsyncGeneratorType)):
        value = __import__("asyncio").run(_finish_async(value))
    if type(value).__name__ == "_GeneratorContextManager":
        with value as entered:
            return entered
    if isinstance(value, (GeneratorType, map, filter)):
        started_by_target.set(bool(hooks.held))
        return [item for index, item in enumerate(value) if index < MAX_ITEMS]
    return value


async def _finish_async(value: Any) -> Any:
    asyncio = __import__("asyncio")
    while isinstance(value, (CoroutineType, asyncio.Future)):
        value = await value
    if isinstance(value, AsyncGeneratorType):
        items: list[Any] = []
        async for item in value:
            if len(items) < MAX_ITEMS:
                items.append(item)
        value = items
    started = asyncio.all_tasks() - {asyncio.current_task()}
    if started:
        await asyncio.wait(started, timeout=GRACE_SECONDS)
    return value
