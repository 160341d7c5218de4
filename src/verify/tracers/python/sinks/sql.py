"""Statements given to SQLite and to other DB-API drivers."""

from __future__ import annotations

from ..attribution import record
from ..values import snapshot, to_text
from ..wrapping import observe, safely, within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CURSORS = (
    "pymysql.cursors:Cursor",
    "MySQLdb.cursors:BaseCursor",
    "mysql.connector.cursor:MySQLCursor",
    "psycopg:Cursor",
    "psycopg:AsyncCursor",
    "pg8000.dbapi:Cursor",
    "asyncpg.connection:Connection",
)
_subclasses: dict[type, type] = {}


def install() -> dict[str, Any]:
    wrap("_sqlite3:connect", _connect)
    for cursor in CURSORS:
        for method in ("execute", "executemany"):
            observe(f"{cursor}.{method}", _statement, operation="sql")
    return {}


def _statement(owner: Any, /, *args: Any, **kwargs: Any) -> None:
    text, params, *_ = (*args, *kwargs.values(), None)
    dialect = "sqlite" if any(kind.__module__ == "sqlite3" for kind in type(owner).__mro__) else None
    record("sql", text=to_text(text), params=[] if params is None else snapshot(params), dialect=dialect)


def _connect(call: Any, args: Any, kwargs: Any) -> Any:
    """SQLite's classes cannot be changed, and its own trace shows neither failed statements nor what was bound."""
    if len(args) > 5:
        return call(*args[:5], _recording(args[5]), *args[6:], **kwargs)
    return call(*args, **{**kwargs, "factory": _recording(kwargs.get("factory") or __import__("_sqlite3").Connection)})


def _recording(base: Any) -> Any:
    if not isinstance(base, type):
        return base
    if base not in _subclasses:
        members = {name: _method(getattr(base, name)) for name in ("execute", "executemany", "executescript")}
        if hasattr(base, "cursor"):
            plain = __import__("_sqlite3").Cursor
            members["cursor"] = lambda self, factory=plain: _cursor(base, self, factory)
        _subclasses[base] = type(base.__name__, (base,), {**members, "__module__": base.__module__})
    return _subclasses[base]


def _cursor(base: Any, connection: Any, factory: Any) -> Any:
    if base.cursor is __import__("_sqlite3").Connection.cursor:
        return base.cursor(connection, _recording(factory))
    return base.cursor(connection)


def _method(original: Any) -> Any:
    def method(*args: Any, **kwargs: Any) -> Any:
        if not within.operations.get("sql"):
            safely(_statement, *args, **kwargs)
        return within.run("sql", True, original, args, kwargs)

    return method
