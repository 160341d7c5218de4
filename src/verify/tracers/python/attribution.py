"""Decides who caused an event: the target, the probe, or neither.

While an application serves a request or a command, all of the project's code counts as the target.
"""

from __future__ import annotations

from _contextvars import ContextVar
from sys import _getframe

from .events import PROBE_FILE, ROOT, TARGET_FILE, emit, in_workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType

# Whether the target started this task, thread or callback. Used when neither it nor the probe is on the stack.
started_by_target: ContextVar[bool] = ContextVar("started_by_target", default=False)
# The target's code and that of the functions inside it, by `id`, since a file name can be forged.
target_codes: dict[int, CodeType] = {}
# Called before each event that the target caused.
before_target_event: list[Callable[[], None]] = []

# While serving, the innermost frame that is the project's or is listed here (as `module` or `module:function`) decides.
# These send the file or run the task that the project chose.
FOR_PROJECT = ("starlette.responses", "starlette.background", "werkzeug.utils:send_file", "django.views.static:serve")
# These do a framework's own work, even where the project's middleware or a lazy attribute set it off.
FRAMEWORK_WORK = (
    # Dispatching, with its logs and error pages.
    "flask.app:wsgi_app",
    "starlette.routing",
    "starlette.middleware.base",
    "fastapi.routing",
    "django.core.handlers.exception",
    # Sessions.
    "flask.sessions",
    "starlette.middleware.sessions",
    "django.contrib.sessions.backends.base",
    "django.contrib.sessions.backends.db",
    "django.contrib.auth:get_user",
    "django.middleware.csrf",
    # Storing uploads.
    "werkzeug.formparser",
    "starlette.formparsers",
    "django.http.multipartparser",
    # Loading templates.
    "jinja2.loaders",
    "django.template.loaders.base",
    # Hashing for caches.
    "starlette.responses:set_stat_headers",
    "django.utils.cache",
    "django.core.cache.utils",
)
LIBRARY_FRAMES = {**dict.fromkeys(FOR_PROJECT, True), **dict.fromkeys(FRAMEWORK_WORK, False)}


class Application:
    """`phase` is empty for a direct call, `starting` while the application loads, and `serving` once it has input."""

    phase = ""


application = Application()


def record(kind: str, /, **fields: object) -> None:
    """Emits an event for a sink (a call that matters to security), unless a module is being loaded."""
    by_target, at, loading = locate()
    # A framework runs the queries that the project built and left for later.
    if kind == "sql" and application.phase == "serving" and not by_target:
        by_target = _is_deferred_query()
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
        if application.phase:
            decided = bool(at) or _judge_library_frame(frame)
            if decided is not None:
                return decided and application.phase == "serving", at or _find_project_line(frame), _is_loading(frame)
        elif file == TARGET_FILE and id(code) in target_codes:
            return True, at, False
        if code.co_name == "_run" and file.endswith("asyncio/events.py"):
            # The outer frames belong to whoever runs the event loop, not to whoever scheduled this callback.
            break
        frame = frame.f_back
    return started_by_target.get() and application.phase != "starting", at, False


def is_inside_target(frame: FrameType | None) -> bool:
    return any(id(each.f_code) in target_codes for each in _walk(frame))


def _judge_library_frame(frame: FrameType) -> bool | None:
    module = str(frame.f_globals.get("__name__"))
    return LIBRARY_FRAMES.get(f"{module}:{frame.f_code.co_name}", LIBRARY_FRAMES.get(module))


def _is_deferred_query() -> bool:
    """Whether a view, a serializer or a template is running the query, and no session or sign-in."""
    for frame in _walk(_getframe(2)):
        if _judge_library_frame(frame) is False:
            return False
        if str(frame.f_globals.get("__name__")).startswith(("rest_framework.", "django.views.", "django.template.")):
            return True
    return False


def _find_project_line(frame: FrameType) -> str | None:
    own = next((each for each in _walk(frame) if in_workspace(each.f_code.co_filename)), None)
    return f"{own.f_code.co_filename[len(ROOT) + 1 :]}:{own.f_lineno}" if own else None


def _is_loading(frame: FrameType) -> bool:
    return any(each.f_code.co_filename.startswith("<frozen importlib") for each in _walk(frame))


def _walk(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
