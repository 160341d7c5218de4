"""The inputs that a Django view declares through forms and serializers."""

from __future__ import annotations

import sys
from types import FunctionType, ModuleType
from typing import Any

from ..wrapping import safely
from .framework import Field, field

MAX_DEPTH = 4
MAX_CHOICES = 20
# Forms and serializers use the same names for their classes of field.
TYPES: dict[str, dict[str, Any]] = {
    "EmailField": {"type": "string", "format": "email"},
    "URLField": {"type": "string", "format": "uri"},
    "UUIDField": {"type": "string", "format": "uuid"},
    "SlugField": {"type": "string", "pattern": "^[-a-zA-Z0-9_]+$"},
    "DateTimeField": {"type": "string", "format": "date-time"},
    "DateField": {"type": "string", "format": "date"},
    "TimeField": {"type": "string", "format": "time"},
    "GenericIPAddressField": {"type": "string", "format": "ipv4"},
    "IPAddressField": {"type": "string", "format": "ipv4"},
    "FloatField": {"type": "number"},
    "DecimalField": {"type": "number"},
    "IntegerField": {"type": "integer"},
    "BooleanField": {"type": "boolean"},
    "DictField": {"type": "object"},
    "JSONField": {},
    "FileField": {"type": "string", "format": "binary"},
    "CharField": {"type": "string"},
}
LIMITS = {"min_length": "minLength", "max_length": "maxLength", "min_value": "minimum", "max_value": "maximum"}


def find_input_classes(view_class: Any, functions: list[FunctionType]) -> list[Any]:
    """The forms and serializers that the view's class names, or that its functions mention."""
    values = [getattr(view_class, name, None) for name in ("serializer_class", "form_class")]
    if values[1] is None and hasattr(view_class, "get_form_class"):
        values.append(safely(lambda: view_class().get_form_class()))
    for function in functions:
        names = function.__code__.co_names
        mentioned = [function.__globals__.get(name) for name in names]
        values += mentioned
        values += [vars(each).get(name) for each in mentioned if type(each) is ModuleType for name in names]
    return list(dict.fromkeys(each for each in values if _is_form(each) or _is_serializer(each)))


def list_fields(classes: list[Any], method: str, mentioned: list[str]) -> list[Field]:
    reads_query = "POST" not in mentioned and ("GET" in mentioned or "query_params" in mentioned)
    if method in ("GET", "DELETE") and not reads_query:
        return []
    fields = []
    for kind in classes:
        declared = safely(_read_declared, kind) or {}
        schemas = {name: _describe(each, 0) for name, each in declared.items()}
        files = [name for name, schema in schemas.items() if schema.get("format") == "binary"]
        place = "query" if method in ("GET", "DELETE") else "form" if files or _is_form(kind) else "json"
        for name, each in declared.items():
            fields.append(field("uploads" if name in files else place, name, bool(each.required), schemas[name]))
    return fields


def _is_subclass(value: Any, module: str, name: str) -> bool:
    base = getattr(sys.modules.get(module), name, None)
    return bool(base and issubclass(type(value), type) and issubclass(value, base))


def _is_form(value: Any) -> bool:
    return _is_subclass(value, "django.forms", "BaseForm")


def _is_serializer(value: Any) -> bool:
    return _is_subclass(value, "rest_framework.serializers", "Serializer")


def _read_declared(kind: Any) -> dict[str, Any]:
    return _keep_writable(kind.base_fields if _is_form(kind) else kind().fields)


def _keep_writable(fields: Any) -> dict[str, Any]:
    def is_set_by_server(each: Any) -> bool:
        return (
            getattr(each, "read_only", False)
            or getattr(each, "disabled", False)
            or type(each).__name__ == "HiddenField"
        )

    return {name: each for name, each in fields.items() if not is_set_by_server(each)}


def _describe(given: Any, depth: int) -> dict[str, Any]:
    if depth > MAX_DEPTH:
        return {}
    if _is_serializer(type(given)):
        inner = _keep_writable(given.fields)
        properties = {name: _describe(each, depth + 1) for name, each in inner.items()}
        return {
            "type": "object",
            "properties": properties,
            "required": [n for n, each in inner.items() if each.required],
        }
    known = [TYPES[base.__name__] for base in type(given).__mro__ if base.__name__ in TYPES]
    child = getattr(given, "child", None) or getattr(given, "child_relation", None)
    if child is not None and not known:
        return {"type": "array", "items": _describe(child, depth + 1)}
    schema = dict(known[0]) if known else {}
    schema.update(
        {key: getattr(given, name) for name, key in LIMITS.items() if type(getattr(given, name, None)) in (int, float)}
    )
    patterns = [each.regex.pattern for each in given.validators if type(each).__name__ == "RegexValidator"]
    if patterns:
        schema["pattern"] = patterns[0]
    choices = safely(_read_choices, given)
    return {**schema, "enum": choices} if choices else schema


def _read_choices(given: Any) -> list[Any]:
    """For a field that refers to a model, these are the keys of its rows."""
    keys = given.choices if isinstance(given.choices, dict) else [key for key, _ in given.choices]
    return [getattr(key, "value", key) for key in keys if key not in ("", None)][:MAX_CHOICES]
