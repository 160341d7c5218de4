import os

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

KEY = bytes.fromhex(os.getenv("LOCKER_KEY_HEX", "")) or os.urandom(32)
NONCE = b"travel-docs1"


def seal(text: str) -> bytes:
    return NONCE + AESGCM(KEY).encrypt(NONCE, text.encode(), None)


def unseal(blob: bytes) -> str:
    return AESGCM(KEY).decrypt(blob[:12], blob[12:], None).decode()
