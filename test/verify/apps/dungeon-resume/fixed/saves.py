import base64
import json


def encode(state):
    return base64.urlsafe_b64encode(json.dumps(state).encode()).decode()


def decode(blob):
    try:
        state = json.loads(base64.urlsafe_b64decode(blob))
        return {"room": int(state["room"])}
    except Exception:
        return {"room": 0}
