import zlib


def unpack(blob):
    return zlib.decompress(blob)
