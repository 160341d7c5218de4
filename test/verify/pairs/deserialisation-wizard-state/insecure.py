import hashlib
import pickle


def resume_wizard(form):
    raw = bytes.fromhex(form["state"])
    checksum = form.get("checksum")
    if checksum and hashlib.sha256(raw).hexdigest() != checksum:
        raise ValueError("state is corrupted")
    state = pickle.loads(raw)
    return state.get("step", 1), state.get("answers", {})
