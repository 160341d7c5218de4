"""Reads rows of the throw-away database, so that a request can name one that exists."""

from __future__ import annotations

import re
import sys
from functools import cache
from importlib import import_module
from typing import Any

from ..wrapping import safely, within
from .framework import Field, is_instance
from .handlers import list_project_modules

MAX_EXAMPLES = 4
KEY = re.compile(r"(?:(\w+?)_)??(pk|id|uuid|slug|code|key|token|username|email|name)")


def find_examples(field: Field, path: str, mentioned: list[str]) -> list[Any]:
    """Values of the column that the field is named after. Tables that the route mentions come first."""
    name = field["name"].lower()
    key = KEY.fullmatch(name)
    if not key and field["in"] != "params":
        return []
    owner, column = (key[1], key[2]) if key else (None, name)
    words = [_simplify(each) for each in [owner or name, *reversed(re.split(r"\W+", path)), *mentioned]]
    rows = sorted(_read_rows(), key=lambda row: words.index(row[0]) if row[0] in words else len(words))
    # A field that is named after a table holds that table's key.
    values = [row.get(name, row.get("pk" if table == _simplify(name) else column)) for table, row in rows]
    plain = [each if type(each) is int else str(each) for each in values if each is not None and each != ""]
    if field["schema"].get("type") == "integer":
        plain = [each for each in plain if type(each) is int]
    elif field["schema"].get("format") == "uuid":
        plain = [each for each in plain if len(str(each)) in (32, 36)]
    return list(dict.fromkeys(plain))[:MAX_EXAMPLES]


def read_seeded(read: Any, *args: Any) -> Any:
    """SQLAlchemy's tables get their rows when first needed, which is now. None if `read` fails."""
    return safely(within.run, "read rows", True, read, args, {})


def _simplify(word: str) -> str:
    return word.lower().replace("_", "").removesuffix("s")


@cache
def _read_rows() -> list[tuple[str, dict[str, Any]]]:
    """The first row of each table, under the table's simplified name."""
    rows = [*(safely(_read_django_rows) or []), *(read_seeded(_read_sqlalchemy_rows) or [])]
    return [(_simplify(table), row) for table, row in rows]


def _read_django_rows() -> list[tuple[str, dict[str, Any]]]:
    models = sys.modules["django.apps"].apps.get_models()
    own = [each for each in models if not each.__module__.startswith("django.") or hasattr(each, "USERNAME_FIELD")]
    rows = [(each.__name__, safely(each._base_manager.first)) for each in own]
    return [(name, {**vars(row), "pk": row.pk}) for name, row in rows if row is not None]


def _read_sqlalchemy_rows() -> list[tuple[str, dict[str, Any]]]:
    values = [value for module in list_project_modules() for value in vars(module).values()]
    engines = {each for each in values if is_instance(each, "sqlalchemy.engine", "Engine")}
    rows = []
    for engine in [each for each in engines if each.name == "sqlite"]:
        sqlalchemy = import_module("sqlalchemy")
        tables = sqlalchemy.MetaData()
        tables.reflect(engine)
        with engine.connect() as connection:
            for name, table in tables.tables.items():
                row = connection.execute(table.select().limit(1)).mappings().first()
                if row:
                    rows.append((name, {**row, "pk": row.get("id")}))
    return rows
