"""The values of a seeded row. They are those that ordinary inputs use, so that a look-up finds the row."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

TEXT = "ada"
ROW_ID = UUID("00000000-0000-4000-8000-000000000001")
TRUE_FLAGS = ("active", "enabled", "published", "public", "visible", "verified", "confirmed", "approved", "available")
FUTURE_TIMES = ("expir", "until", "due", "deadline", "end")


def make_value(kind: type, name: str) -> object:
    """A value of this type for the column `name`."""
    name = name.lower()
    if kind is str:
        if "mail" in name:
            return f"{TEXT}@example.com"
        return f"https://example.com/{TEXT}" if name.endswith(("url", "link", "website")) else TEXT
    moment = datetime.now(timezone.utc) + timedelta(days=30 if name.startswith(FUTURE_TIMES) else -1)
    values: dict[type, object] = {
        bool: name.removeprefix("is_") in TRUE_FLAGS,
        int: 1,
        float: 1.0,
        Decimal: Decimal(1),
        bytes: TEXT.encode(),
        UUID: ROW_ID,
        datetime: moment,
        date: moment.date(),
        time: time(12),
        timedelta: timedelta(hours=1),
        dict: {},
        list: [],
    }
    return values.get(kind, TEXT)
