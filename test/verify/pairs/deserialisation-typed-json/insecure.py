import importlib
import json


def _revive(obj):
    if "__type__" not in obj:
        return obj
    module, _, name = obj["__type__"].rpartition(".")
    factory = getattr(importlib.import_module(module), name)
    return factory(*obj.get("args", []))


def decode_event(text):
    return json.loads(text, object_hook=_revive)
