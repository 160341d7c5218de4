import base64
import json
import pickle


def load_session(cookie):
    raw = base64.urlsafe_b64decode(cookie)
    return pickle.loads(raw)["user"]
