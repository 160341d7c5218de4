"""Signs in to a FastAPI application, by overriding the dependency that gives the current user."""

from __future__ import annotations

import re
from importlib import import_module
from inspect import Parameter, Signature
from typing import Any, get_args, get_origin, get_type_hints

from ..attribution import target_codes
from ..wrapping import safely
from .fastapi_fields import is_security_scheme, list_dependants
from .framework import is_instance
from .handlers import find_functions
from .rows import read_seeded
from .users import NAME, StandInUser, choose_user_value

USER_DEPENDENCY = re.compile(
    r"(^|_)(current|authenticated|logged_in|required?|verify|check|validate)_\w*"
    r"(user|account|member|admin|login|auth|token|api_key)|^authenticate"
)
RIGHTS = re.compile(r"admin|superuser|staff")
SESSION_DEPENDENCY = re.compile(r"(^|_)(db|session|database)$")


def sign_in(app: Any, routes: list[Any]) -> None:
    """Only the innermost such dependency is replaced, so checks of the user's rights still run. The target never is."""
    for parent in [each for route in routes for each in list_dependants(route)]:
        for dependant in parent.dependencies:
            *inner, _ = list_dependants(dependant)
            if not _gives_user(dependant) or any(_gives_user(each) for each in inner):
                continue
            if not any(id(each.__code__) in target_codes for each in find_functions(dependant.call)):
                kind = _read_type(dependant.call, "return") or _read_type(parent.call, dependant.name)
                if kind or dependant.call not in app.dependency_overrides:
                    app.dependency_overrides[dependant.call] = _make_override(kind, dependant)


def _gives_user(dependant: Any) -> bool:
    named = USER_DEPENDENCY.search(getattr(dependant.call, "__name__", ""))
    return bool(named) or any(is_security_scheme(each.call) for each in dependant.dependencies)


def _read_type(function: Any, name: str) -> Any:
    hint = (safely(get_type_hints, function) or {}).get(name)
    if get_origin(hint) is dict:
        return dict
    kinds = [each for each in get_args(hint) or [hint] if isinstance(each, type) and each not in (type(None), Any)]
    return kinds[0] if kinds else None


def _make_override(kind: Any, dependant: Any) -> Any:
    """It takes the original's database session, so that the row belongs to the session that the handler uses."""

    def give_user(request: Any, **sessions: Any) -> Any:
        rows = [read_seeded(_read_row, each, kind) for each in sessions.values()]
        row = next((row for row in rows if row is not None), None)
        if row is None:
            return safely(_build, kind) or StandInUser()
        if safely(_needs_rights, request.scope.get("route")):
            vars(row).update({name: True for name in vars(row) if RIGHTS.search(name) and getattr(row, name) is False})
        return row

    fastapi = import_module("fastapi")
    parameters = [Parameter("request", Parameter.KEYWORD_ONLY, annotation=fastapi.Request)]
    parameters += [
        Parameter(each.name, Parameter.KEYWORD_ONLY, default=fastapi.Depends(each.call))
        for each in dependant.dependencies
        if each.name and SESSION_DEPENDENCY.search(each.name)
    ]
    vars(give_user)["__signature__"] = Signature(parameters)
    return give_user


def _needs_rights(route: Any) -> bool:
    return any(RIGHTS.search(getattr(each.call, "__name__", "")) for each in list_dependants(route.dependant))


def _read_row(session: Any, kind: Any) -> Any:
    if not is_instance(session, "sqlalchemy.orm", "Session"):
        return None
    return session.scalars(import_module("sqlalchemy").select(kind).limit(1)).first()


def _build(kind: Any) -> Any:
    if kind in (str, int):
        return NAME if kind is str else 1
    if kind is None or kind is dict:
        return None
    if hasattr(kind, "__table__"):
        names = [column.name for column in kind.__table__.columns if not (column.primary_key and column.default)]
    else:
        names = list(getattr(kind, "model_fields", None) or kind.__annotations__)
    return kind(**{name: value for name in names if (value := choose_user_value(name)) is not None})
