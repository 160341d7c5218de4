import os


def cached_response(cache_dir, key, default=None):
    if ".." in key:
        return default
    entry = os.path.join(cache_dir, key + ".cache")
    if not os.path.exists(entry):
        return default
    with open(entry, "rb") as handle:
        return handle.read()
