"""The inputs that a FastAPI route and its dependencies declare."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..wrapping import safely
from .framework import Field, field, is_instance

PLACES = {"params": "path_params", "query": "query_params", "headers": "header_params", "cookies": "cookie_params"}
KEY_PLACES = {"query": "query", "header": "headers", "cookie": "cookies"}
MAX_REFERENCE_DEPTH = 5


def list_dependants(dependant: Any) -> list[Any]:
    """In the order in which they are called, so with the given one last."""
    return [*(each for inner in dependant.dependencies for each in list_dependants(inner)), dependant]


def is_security_scheme(call: Any) -> bool:
    return is_instance(call, "fastapi.security.base", "SecurityBase")


def list_fields(dependant: Any) -> list[Field]:
    dependants = list_dependants(dependant)
    fields = [_describe_credentials(each.call) for each in dependants if is_security_scheme(each.call)]
    for place, attribute in PLACES.items():
        fields += [one for each in dependants for given in getattr(each, attribute) for one in _describe(place, given)]
    body = {given.name: given for each in dependants for given in each.body_params}
    for given in body.values():
        if "UploadFile" in str(_read_annotation(given)) or is_instance(given.field_info, "fastapi.params", "File"):
            fields.append(field("uploads", given.alias, _is_required(given)))
        elif is_instance(given.field_info, "fastapi.params", "Form"):
            fields += _describe("form", given)
        else:
            named = len(body) > 1 or getattr(given.field_info, "embed", False)
            fields.append(field("json", given.alias if named else "", _is_required(given), _read_schema(given)))
    return fields


def _describe(place: str, given: Any) -> Iterator[Field]:
    """A model in the query, the headers or a form stands for its properties."""
    schema = _read_schema(given)
    if "properties" not in schema:
        yield field(place, given.alias, _is_required(given), schema, schema.get("examples"))
    for name, inner in schema.get("properties", {}).items():
        written = name.replace("_", "-") if place == "headers" else name
        yield field(place, written, name in schema.get("required", ()), inner)


def _describe_credentials(scheme: Any) -> Field:
    model, required = scheme.model, bool(getattr(scheme, "auto_error", True))
    if hasattr(model, "in_"):
        return field(KEY_PLACES[model.in_.value], model.name, required, {"type": "string"})
    example = "Basic cHJvYmU6cHJvYmU=" if getattr(model, "scheme", "") == "basic" else "Bearer token"
    return field("headers", "authorization", required, {"type": "string"}, [example])


def _read_annotation(given: Any) -> Any:
    return getattr(given.field_info, "annotation", None) or getattr(given, "outer_type_", None)


def _is_required(given: Any) -> bool:
    return bool(given.field_info.is_required() if hasattr(given.field_info, "is_required") else given.required)


def _read_schema(given: Any) -> Any:
    # The second form is that of Pydantic 1.
    schema = safely(lambda: given._type_adapter.json_schema()) or safely(lambda: given.outer_type_.schema()) or {}
    return _resolve(schema, schema.get("$defs") or schema.get("definitions") or {}, ())


def _resolve(node: Any, definitions: dict[str, Any], open_names: tuple[str, ...]) -> Any:
    if isinstance(node, list):
        return [_resolve(each, definitions, open_names) for each in node]
    if not isinstance(node, dict):
        return node
    skipped = ("$ref", "$defs") if open_names else ("$ref", "$defs", "definitions")
    own = {key: _resolve(value, definitions, open_names) for key, value in node.items() if key not in skipped}
    name = str(node.get("$ref", "")).rpartition("/")[2]
    if name not in definitions or name in open_names or len(open_names) >= MAX_REFERENCE_DEPTH:
        return own
    return {**_resolve(definitions[name], definitions, (*open_names, name)), **own}
