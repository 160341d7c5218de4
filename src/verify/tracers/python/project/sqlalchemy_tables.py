"""Creates the tables of SQLAlchemy's models, with one row in each. A table that fails does not stop the others."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from uuid import UUID

from .seed_values import ROW_ID, make_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def create_tables(engine: Any, tables: list[Any]) -> None:
    for table in tables:
        with suppress(Exception):
            table.create(engine, checkfirst=True)


def seed_tables(engine: Any, tables: list[Any]) -> None:
    for table in import_module("sqlalchemy.schema").sort_tables(tables):
        with suppress(Exception), engine.begin() as connection:
            if connection.execute(table.select().limit(1)).first() is None:
                connection.execute(table.insert().values(_make_row(connection, table)))


def _make_row(connection: Any, table: Any) -> dict[str, object]:
    row = {}
    for column in table.columns:
        kind = _find_type(column.type)
        has_default = column.default is not None or column.server_default is not None
        if column.foreign_keys:
            parent = next(iter(column.foreign_keys)).column
            row[column.key] = connection.scalar(parent.table.select().with_only_columns(parent).limit(1))
        elif kind is UUID:
            row[column.key] = ROW_ID
        # A time that may be absent, such as `deleted_at`, usually marks a row as out of use.
        elif has_default or (column.nullable and kind.__module__ == "datetime"):
            continue
        elif getattr(column.type, "enums", None):
            row[column.key] = column.type.enums[0]
        else:
            row[column.key] = make_value(kind, column.name)
    return row


def _find_type(column_type: Any) -> type:
    for each in (column_type, getattr(column_type, "impl", None)):
        with suppress(NotImplementedError, AttributeError):
            kind: type = each.python_type  # type: ignore[union-attr]
            if kind is not object:
                return kind
    return str
