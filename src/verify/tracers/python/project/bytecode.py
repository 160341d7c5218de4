"""Keeps compiled modules between runs. Packages are read-only in the sandbox, and some installers compile none."""

from __future__ import annotations

import marshal
from _imp import source_hash

from ..events import TARGET_FILE
from ..wrapping import wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE = "bytecode"
# By a hash of the module's path and source, so that a file which a probe replaces is compiled again.
compiled: dict[bytes, bytes] = {}


def install(folder: str, *, collect: bool = False) -> None:
    try:
        with open(f"{folder}/{FILE}", "rb") as file:
            compiled.update(marshal.loads(file.read()))
    except (OSError, EOFError, ValueError, TypeError):
        compiled.clear()

    def compile_source(call: Any, args: Any, kwargs: Any) -> Any:
        source, path = (*args[1:], None, None)[:2]
        if not isinstance(source, bytes) or not isinstance(path, str) or (path == TARGET_FILE and not collect):
            return call(*args, **kwargs)
        key = source_hash(0, path.encode(errors="replace") + source)
        if key in compiled:
            return marshal.loads(compiled[key])
        code = call(*args, **kwargs)
        if collect:
            compiled[key] = marshal.dumps(code)
        return code

    wrap("importlib.machinery:SourceFileLoader.source_to_code", compile_source)
