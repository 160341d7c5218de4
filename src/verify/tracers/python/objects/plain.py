"""Ordinary values of the types that the standard library and common packages define."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable
from importlib import import_module as load
from types import FunctionType, MethodType
from typing import Any

from ..arguments import Recorder, UnresolvedError
from ..project.seed_values import TEXT
from ..project.sqlalchemy_tables import create_tables, seed_tables

TEXT_BY_WORD = {
    "email": f"{TEXT}@example.com",
    "url": "https://site.invalid/",
    "password": "Ordinary-password-1",
    "host": "site.invalid",
    "tz": "UTC",
    "timezone": "UTC",
}
FOLDER_WORDS = {"dir", "directory", "folder", "root", "base"}
NUMBER_WORDS = {"id", "count", "size", "limit", "port", "timeout", "index", "n", "max", "min", "ttl", "capacity"}


def make_text(name: str) -> str:
    words = name.lower().split("_")
    if FOLDER_WORDS.intersection(words):
        os.makedirs("sample-folder", exist_ok=True)
        return os.path.abspath("sample-folder")
    return next((TEXT_BY_WORD[word] for word in reversed(words) if word in TEXT_BY_WORD), TEXT)


def guess(name: str) -> Any:
    """A value for a parameter of no known type."""
    words = set(name.lower().split("_"))
    if words & {"conn", "connection", "db"} and not words & {"path", "file", "name", "url"}:
        return _connect(name)
    if words & {"logger", "log", "client", "callback", "session", "service", "app", "repo", "store", "cache"}:
        return Recorder({})
    if words & {"config", "options", "settings", "data", "headers"}:
        return {}
    return 1 if words & NUMBER_WORDS else make_text(name)


def assign(thing: Any, fields: dict[str, Any]) -> Any:
    for key, value in fields.items():
        if key.startswith("__") or isinstance(getattr(type(thing), key, None), (FunctionType, MethodType)):
            raise UnresolvedError(f"a field may not replace {type(thing).__name__}.{key}")
        setattr(thing, key, value)
    return thing


def find_maker(kind: type) -> Callable[[str], Any] | None:
    package = kind.__module__.partition(".")[0]
    if package in ("sqlalchemy", "sqlmodel") and kind.__name__ == "Session":
        return lambda _: kind(_create_engine())
    return MAKERS.get(f"{package}.{kind.__name__}")


def _connect(_: str) -> Any:
    return load("sqlite3").connect(":memory:", check_same_thread=False)


def _create_engine() -> Any:
    """A database in memory, with a table and a row for every model that has been imported."""
    alchemy = load("sqlalchemy")
    engine = alchemy.create_engine("sqlite://", poolclass=alchemy.pool.StaticPool)
    for registry in sys.modules["sqlalchemy.orm.mapper"]._all_registries() if "sqlalchemy.orm" in sys.modules else ():
        for metadata in {registry.metadata, *(mapper.local_table.metadata for mapper in registry.mappers)}:
            create_tables(engine, metadata.sorted_tables)
            seed_tables(engine, metadata.sorted_tables)
    return engine


MAKERS: dict[str, Callable[[str], Any]] = {
    "builtins.str": make_text,
    "builtins.int": lambda _: 1,
    "builtins.float": lambda _: 1.0,
    "builtins.bytes": lambda _: b"sample",
    "builtins.NoneType": lambda _: None,
    "collections.Callable": lambda _: Recorder({}),
    **{f"collections.{name}": lambda _: [] for name in ("Iterable", "Sequence", "Collection", "MutableSequence")},
    **{f"collections.{name}": lambda _: {} for name in ("Mapping", "MutableMapping")},
    **{f"typing.{name}": lambda _: io.StringIO("sample") for name in ("IO", "TextIO")},
    "typing.BinaryIO": lambda _: io.BytesIO(b"sample"),
    "datetime.datetime": lambda _: load("datetime").datetime.now(load("datetime").timezone.utc),
    "datetime.date": lambda _: load("datetime").date.today(),
    "datetime.timedelta": lambda _: load("datetime").timedelta(hours=1),
    "decimal.Decimal": lambda _: load("decimal").Decimal(1),
    "uuid.UUID": lambda _: load("uuid").uuid4(),
    "pathlib.Path": lambda name: load("pathlib").Path(make_text(name)),
    "os.PathLike": lambda name: load("pathlib").Path(make_text(name)),
    "logging.Logger": lambda _: load("logging").getLogger("sample"),
    "sqlite3.Connection": _connect,
    "sqlite3.Cursor": lambda name: _connect(name).cursor(),
    "sqlalchemy.Engine": lambda _: _create_engine(),
    "sqlalchemy.Connection": lambda _: _create_engine().connect(),
    "pydantic.EmailStr": lambda _: TEXT_BY_WORD["email"],
    **{f"pydantic.{name}": lambda _: TEXT_BY_WORD["url"] for name in ("AnyUrl", "HttpUrl", "AnyHttpUrl")},
    "pydantic.SecretStr": lambda name: load("pydantic").SecretStr(make_text(name)),
}
