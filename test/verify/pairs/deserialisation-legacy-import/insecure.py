import json
import pickle
import zlib


async def import_preferences(blob: bytes):
    raw = zlib.decompressobj().decompress(blob, 1_000_000)
    try:
        return json.loads(raw)
    except ValueError:
        return pickle.loads(raw)
