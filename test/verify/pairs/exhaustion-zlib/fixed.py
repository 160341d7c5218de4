import zlib


def unpack(blob):
    return zlib.decompressobj().decompress(blob, 1 << 20)
