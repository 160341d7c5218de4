"""Gives each SQLAlchemy engine that names a server a throw-away SQLite database."""

from __future__ import annotations

import os
from contextlib import suppress
from importlib import import_module

from ..attribution import locate
from ..events import order
from ..wrapping import observe, within, wrap
from .sqlalchemy_tables import create_tables, seed_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The other options are for the server's driver and pool.
KEPT_OPTIONS = ("future", "json_serializer", "json_deserializer")
_catalogues: list[Any] = []
_files: dict[object, str] = {}


def install() -> None:
    observe("sqlalchemy.sql.schema:MetaData.__init__", lambda catalogue, *_, **__: _catalogues.append(catalogue))
    wrap("sqlalchemy.engine.create:create_engine", _create_engine)
    # SQLite holds a value of any type in any column.
    wrap("sqlalchemy.dialects.sqlite.base:SQLiteTypeCompiler.visit_unsupported_compilation", lambda *_: "TEXT")


def _create_engine(create: Any, args: Any, kwargs: Any) -> Any:
    url = import_module("sqlalchemy.engine").make_url(args[0] if args else kwargs.get("url"))
    if url.get_backend_name() == "sqlite":
        engine = create(*args, **kwargs)
        # The project may fill its own file while it starts, so only what a request finds missing is added.
        if (
            (order.get("request") or order.get("listRoutes"))
            and url.database not in (None, "", ":memory:")
            and not url.query
        ):
            _fill_on_connect(engine, create(f"sqlite:///{url.database}"), early_tables=False)
        return engine
    file = _files.setdefault((url.host, url.database), f"{os.environ['TMPDIR']}/sqlalchemy-{len(_files)}.sqlite3")
    options = {name: kwargs[name] for name in KEPT_OPTIONS if name in kwargs}
    engine, own = (create(f"sqlite:///{file}", connect_args={"check_same_thread": False}, **options) for _ in range(2))
    for each in (engine, own):
        _listen(each, "connect", _add_functions)
    if kwargs.get("_is_async"):
        engine.dialect.is_async = True
        _listen(engine, "before_cursor_execute", _act_as_async_driver)
    _fill_on_connect(engine, own, early_tables=True)
    return engine


def _fill_on_connect(engine: Any, own: Any, *, early_tables: bool) -> None:
    """Models may be defined after the engine, so tables are made on use. Rows wait until the target needs them."""
    created: set[Any] = set()
    seeded: set[Any] = set()

    def fill(*_: Any) -> None:
        by_target = locate()[0] or within.operations.get("read rows")
        tables = [table for catalogue in _catalogues for table in catalogue.tables.values()]
        steps = [(create_tables, created, by_target or early_tables), (seed_tables, seeded, by_target)]
        for step, done, is_due in steps:
            fresh = [table for table in tables if table not in done]
            if fresh and is_due:
                done.update(fresh)
                # These statements are not the target's, so the trace leaves them out.
                with suppress(Exception):
                    within.run("sql", True, step, (own, fresh), {})

    _listen(engine, "checkout", fill)


def _listen(engine: Any, event: str, listener: Any) -> None:
    import_module("sqlalchemy.event").listen(engine, event, listener)


def _add_functions(connection: Any, _record: Any) -> None:
    """The functions of PostgreSQL that columns often have as their default."""
    connection.create_function("now", 0, lambda: str(import_module("datetime").datetime.now()))
    for name in ("gen_random_uuid", "uuid_generate_v4"):
        connection.create_function(name, 0, lambda: os.urandom(16).hex())


def _act_as_async_driver(_connection: Any, cursor: Any, *_: Any) -> None:
    """An asynchronous engine insists that its driver awaits something. The project may not have one for SQLite."""
    sleep = import_module("asyncio").sleep
    import_module("sqlalchemy.util").await_only(sleep(0))
    with suppress(AttributeError):
        cursor._async_soft_close = lambda: sleep(0)
