import hashlib
import json


def resume_wizard(form):
    raw = bytes.fromhex(form["state"])
    checksum = form.get("checksum")
    if checksum and hashlib.sha256(raw).hexdigest() != checksum:
        raise ValueError("state is corrupted")
    state = json.loads(raw)
    return state.get("step", 1), state.get("answers", {})
