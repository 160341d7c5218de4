import os
import hashlib


def cached_response(cache_dir, key, default=None):
    entry = os.path.join(cache_dir, hashlib.sha256(key.encode()).hexdigest() + ".cache")
    if not os.path.exists(entry):
        return default
    with open(entry, "rb") as handle:
        return handle.read()
