"""Log records as their handlers format them, and what is printed."""

from __future__ import annotations

import sys
from io import StringIO

from ..attribution import record
from ..values import clip, to_text
from ..wrapping import observe, on_import, safely, within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INFO = 20


def install() -> dict[str, Any]:
    # A deployed program logs at this level, though the module under test seldom sets it.
    on_import("logging", lambda logging: safely(lambda: logging.root.setLevel(INFO)))
    wrap("logging:Handler.handle", _handle)
    observe("logging:Handler.format", _formatted, after=True)
    observe("logging:Logger.callHandlers", _unhandled)
    wrap("builtins:print", _print)
    for name in ("stdout", "stderr"):
        observe(f"sys:{name}.write", lambda text, via=name: _written(via, text))
    return {}


def follow_log_file(stream: Any, *_: Any, **__: Any) -> None:
    """Records what is written to an open file whose name says that it is a log."""
    stem, _dot, extension = str(stream.name).rpartition("/")[2].lower().partition(".")
    words = stem.replace("-", "_").split("_")
    is_log = extension.endswith("log") or (extension in ("", "txt") and ("log" in words or "audit" in words))
    if not is_log or not stream.writable():
        return
    write = stream.write

    def write_and_record(text: Any) -> Any:
        safely(_written, str(stream.name), to_text(text))
        count = write(text)
        # This function keeps the file alive, so dropping it no longer flushes it.
        stream.flush()
        return count

    stream.write = write_and_record


def _handle(call: Any, args: Any, kwargs: Any) -> Any:
    texts: list[str] = []
    passed = within.run("log", texts, call, args, kwargs)
    if passed and args[0] is not sys.modules["logging"].lastResort:
        safely(lambda: record("log", via=args[1].name, text=clip(texts[-1] if texts else args[1].getMessage())))
    return passed


def _formatted(text: str, *_: Any) -> None:
    if within.operations.get("log") is not None:
        within.operations["log"].append(text)


def _unhandled(logger: Any, entry: Any) -> None:
    """A library's logger has no handler until an application gives it one."""
    while logger:
        if any(type(handler).__name__ != "NullHandler" for handler in logger.handlers):
            return
        logger = logger.parent if logger.propagate else None
    record("log", via=entry.name, text=clip(entry.getMessage()))


def _print(call: Any, args: Any, kwargs: Any) -> Any:
    stream = sys.stdout if kwargs.get("file") is None else kwargs["file"]
    if stream is None or (stream is not sys.stdout and stream is not sys.stderr):
        return call(*args, **kwargs)
    buffer = StringIO()
    call(*args, **{**kwargs, "file": buffer})
    _written("stdout" if stream is sys.stdout else "stderr", buffer.getvalue())
    return within.run("log", [], call, (buffer.getvalue(),), {"end": "", "file": stream, "flush": kwargs.get("flush")})


def _written(via: str, text: str) -> None:
    if within.operations.get("log") is None and text.strip():
        record("log", via=via, text=clip(text.removesuffix("\n")))
