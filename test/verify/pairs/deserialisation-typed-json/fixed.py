import json
from datetime import date, timedelta

TYPES = {"datetime.date": date, "datetime.timedelta": timedelta}


def _revive(obj):
    if "__type__" not in obj:
        return obj
    factory = TYPES[obj["__type__"]]
    return factory(*obj.get("args", []))


def decode_event(text):
    return json.loads(text, object_hook=_revive)
