import base64
import pickle


def encode(state):
    return base64.urlsafe_b64encode(pickle.dumps(state)).decode()


def decode(blob):
    try:
        state = pickle.loads(base64.urlsafe_b64decode(blob))
        return {"room": int(state["room"])}
    except Exception:
        return {"room": 0}
