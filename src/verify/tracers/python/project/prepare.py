"""Loads the project once, untraced, and sends the host the files that every run then starts from."""

from __future__ import annotations

import marshal
import os
import sys
from binascii import b2a_base64
from contextlib import suppress
from importlib import import_module

from .. import loading
from ..events import ROOT, encode, order
from ..wrapping import imported, wrap
from . import bytecode, django_database, django_setup
from .failure import explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What serving a request imports later, by the library that the project has loaded.
LATER_IMPORTS = {
    "django": ("django.test", "django.core.handlers.wsgi", "django.contrib.sessions.backends.db"),
    "flask": ("flask.testing",),
    "starlette": ("anyio._backends._asyncio", "anyio.to_thread"),
    "sqlalchemy": ("sqlalchemy.dialects.sqlite",),
}


def run(preloaded: set[str]) -> None:
    wrap("_frozen_importlib:_find_and_load_unlocked", _import)
    loading.install_project()
    loading.set_path(preloaded)
    try:
        _load()
    except BaseException as error:
        _send("failure", explain(error).encode(errors="replace"))
    for library in LATER_IMPORTS.keys() & sys.modules.keys():
        for name in LATER_IMPORTS[library]:
            with suppress(Exception):
                import_module(name)
    _send(bytecode.FILE, marshal.dumps(bytecode.compiled))
    os._exit(0)


def _load() -> None:
    if order["project"].get("django"):
        django_setup.start()
        django_database.create()
        for path in filter(os.path.exists, django_setup.databases):
            with open(path, "rb") as file:
                _send(os.path.basename(path), file.read())
        with suppress(Exception):
            import_module(import_module("django.conf").settings.ROOT_URLCONF)
    for name in order["prepare"]:
        loading.import_file(os.path.realpath(os.path.join(ROOT, name)))
    for name in order["project"]["appFiles"]:
        if name.endswith(".py"):
            with suppress(BaseException):
                loading.import_file(os.path.join(ROOT, name))


def _import(call: Any, args: Any, kwargs: Any) -> Any:
    module = call(*args, **kwargs)
    imported(args[0])
    return module


def _send(path: str, content: bytes) -> None:
    line = encode({"path": path, "kind": "file", "base64": b2a_base64(content, newline=False).decode()})
    with open(3, "w", closefd=False) as channel:
        channel.write(line + "\n")
