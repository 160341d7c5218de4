"""Creates a Django project's tables, with one row in each."""

from __future__ import annotations

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from importlib import import_module
from uuid import UUID

from .seed_values import TEXT, make_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The first word that a field's type contains gives the type of its value.
FIELD_TYPES: dict[str, type] = {
    "Boolean": bool,
    "Integer": int,
    "Auto": int,
    "Float": float,
    "Decimal": Decimal,
    "Binary": bytes,
    "UUID": UUID,
    "DateTime": datetime,
    "Date": date,
    "Time": time,
    "Duration": timedelta,
    "JSON": dict,
}
UNSEEDED_APPS = ("admin", "contenttypes", "sessions")


def create() -> None:
    """Tables come from the models, since migrations can take minutes and may be written for another database."""
    db = import_module("django.db")
    models = [model for model in import_module("django.apps").apps.get_models() if not model._meta.proxy]
    for alias in db.connections:
        connection = db.connections[alias]
        connection.cursor().execute("PRAGMA synchronous = OFF")
        # A model that SQLite cannot hold must not cost the others their tables.
        for model in sorted(models, key=lambda each: not each._meta.managed):
            with suppress(Exception), connection.schema_editor(atomic=False) as editor:
                editor.create_model(model)
        with suppress(Exception):
            _create_from_sql(connection)
        with suppress(Exception):
            import_module("django.core.management.sql").emit_post_migrate_signal(0, False, alias)
    rows: dict[Any, Any] = {}
    for model in models:
        if model._meta.app_label not in UNSEEDED_APPS:
            _seed(model, rows)
    for model, row in rows.items():
        for field in model._meta.many_to_many if row and model._meta.app_label != "auth" else ():
            if field.related_model._meta.app_label != "auth" or hasattr(field.related_model, "USERNAME_FIELD"):
                with suppress(Exception):
                    getattr(row, field.name).add(rows[field.related_model])
    db.connections.close_all()


def _create_from_sql(connection: Any) -> None:
    """Creates the tables and views that migrations write as SQL, and that no model describes."""
    loader = import_module("django.db.migrations.loader").MigrationLoader(None)
    for _, migration in sorted(loader.disk_migrations.items()):
        for operation in migration.operations:
            sql = getattr(operation, "sql", ())
            for script in [sql] if isinstance(sql, str) else sql:
                if isinstance(script, str) and script.lstrip().upper().startswith("CREATE"):
                    with suppress(Exception):
                        connection.connection.executescript(script)


def _seed(model: Any, rows: dict[Any, Any]) -> Any:
    """The model's row, made after the rows that it refers to. None if it cannot be made."""
    model = model._meta.concrete_model
    if model in rows:
        return rows[model]
    rows[model] = None
    with suppress(Exception):
        row = model()
        for field in model._meta.concrete_fields:
            if field.is_relation:
                setattr(row, field.name, _seed(field.related_model, rows))
            elif _needs_value(field, getattr(row, field.attname, None)):
                setattr(row, field.attname, _make_field_value(field))
        if hasattr(row, "set_password"):
            with suppress(Exception):
                row.set_password(TEXT)
        # A signal may have made the row already, as is usual for a user's profile.
        rows[model] = model._base_manager.first()
        if rows[model] is None:
            # Unlike `save`, this runs none of the model's own code, which may be what changed.
            row.save_base(raw=True)
            rows[model] = row
    return rows[model]


def _needs_value(field: Any, default: object) -> bool:
    if getattr(field, "generated", False):
        return False
    if field.get_internal_type() == "UUIDField":
        return True
    # A time that may be absent, such as `deleted_at`, usually marks a row as out of use.
    return default in (None, "") and not (field.null and "Date" in field.get_internal_type())


def _make_field_value(field: Any) -> object:
    if field.choices:
        return field.flatchoices[0][0]
    name = field.get_internal_type()
    if name == "GenericIPAddressField":
        return "192.0.2.1"
    kind = next((kind for word, kind in FIELD_TYPES.items() if word in name), str)
    value = make_value(kind, f"{field.name}_url" if type(field).__name__ == "URLField" else field.name)
    if isinstance(value, datetime) and not import_module("django.conf").settings.USE_TZ:
        return value.replace(tzinfo=None)
    return value[: field.max_length] if isinstance(value, str) else value
