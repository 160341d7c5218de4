"""Signs in to a Django site: with a session, with REST framework, and with an API key that the database holds."""

from __future__ import annotations

import re
import sys
from importlib import import_module
from typing import Any

from ..events import CANARY, emit, in_workspace
from ..wrapping import safely
from .handlers import find_functions
from .users import NAME

KEY_HEADER = re.compile(r"(?:HTTP_)?((?:X[-_])?(?:API|AUTH|ACCESS)[-_]?(?:KEY|TOKEN))", re.IGNORECASE)
KEY_COLUMN = re.compile(r"(api_|auth_|access_)?(key|token)")
RIGHTS = ("is_staff", "is_superuser")
CHECKS_RIGHTS = re.compile(r"django/contrib/(admin/|auth/models)|rest_framework/permissions")
API_KEY = "0123456789abcdef" * 2


def sign_in(client: Any) -> None:
    """As the first user, who owns the seeded rows, and with every right."""
    model = import_module("django.contrib.auth").get_user_model()
    user = model._base_manager.order_by("pk").first() or model._base_manager.create(**{model.USERNAME_FIELD: NAME})
    rights = [each.name for each in model._meta.fields if each.name in ("is_active", *RIGHTS)]
    model._base_manager.filter(pk=user.pk).update(**dict.fromkeys(rights, True))
    user.refresh_from_db()
    if "rest_framework" in sys.modules:
        client.handler = import_module("rest_framework.test").ForceAuthClientHandler(enforce_csrf_checks=False)
        client.handler._force_user = user
    client.force_login(user)
    _report_checks_of_rights(model)


def _report_checks_of_rights(model: Any) -> None:
    """What a route lets only an administrator do is no outsider's doing. A template that reads a right guards none."""
    read = model.__getattribute__

    def read_and_report(user: Any, name: str) -> Any:
        value = read(user, name)
        if name in RIGHTS and value is True:
            frame = sys._getframe(1)
            # `request.user` is a lazy stand-in, which passes the read on.
            while frame.f_back and frame.f_code.co_filename.endswith("django/utils/functional.py"):
                frame = frame.f_back
            file = frame.f_code.co_filename
            if in_workspace(file) or CHECKS_RIGHTS.search(file):
                model.__getattribute__ = read
                emit("administrator")
        return value

    model.__getattribute__ = read_and_report


def add_api_key(view: Any, headers: dict[str, str]) -> None:
    """If the view reads a key from a header, sends one and stores it in the seeded rows. A payload there stays."""
    texts = [each for function in find_functions(view) for each in function.__code__.co_consts if type(each) is str]
    names = [match[1].lower().replace("_", "-") for each in texts if (match := KEY_HEADER.fullmatch(each))]
    if not names or CANARY in headers.get(names[0], ""):
        return
    headers[names[0]] = API_KEY
    for model in import_module("django.apps").apps.get_models():
        for column in model._meta.concrete_fields:
            if KEY_COLUMN.fullmatch(column.name) and column.get_internal_type() in ("CharField", "TextField"):
                safely(model._base_manager.filter(**{column.name: NAME}).update, **{column.name: API_KEY})
