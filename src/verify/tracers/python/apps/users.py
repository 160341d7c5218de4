"""The user who is signed in when the database has none."""

from __future__ import annotations

import re
from typing import Any

from ..project.seed_values import TEXT

NAME = TEXT
USER_VALUES: tuple[tuple[str, Any], ...] = (
    (r"(\w*(user|account|member|customer|admin)_?)?id|uid|pk", 1),
    (r"(user_?)?email", f"{NAME}@example.com"),
    (r"(user|login|full|display)?_?name|user|login|account|member|sub", NAME),
    (r"role", "admin"),
    (r"(is_)?(logged_?in|signed_?in|auth|authenticated|active|admin|staff|superuser|verified)", True),
    (r"(is_)?(anonymous|disabled)", False),
)


def choose_user_value(name: str) -> Any:
    """The value for an attribute of a user or a key of a session. None if the name says nothing of who the user is."""
    return next((value for pattern, value in USER_VALUES if re.fullmatch(pattern, name.lower())), None)


class StandInUser(dict[str, Any]):
    """Answers to the usual names, as attributes and as keys."""

    def __init__(self) -> None:
        super().__init__({name: choose_user_value(name) for name in ("id", "username", "email", "role", "sub")})

    def __missing__(self, name: str) -> Any:
        value = choose_user_value(name)
        return NAME if value is None else value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def get_id(self) -> str:
        return str(self["id"])
