"""What the project's own code gives to hashes and ciphers. A library's inner use of them is its own affair."""

from __future__ import annotations

from sys import _getframe

from ..attribution import locate, record
from ..events import in_workspace
from ..values import to_text
from ..wrapping import observe, safely, wrap
from .crypto import HASHES, PRIMITIVES, describe_cipher, pycryptodome_cipher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_HASHED_BYTES = 1024
MAX_EVENTS = 40
OLDER_KEY = -1
TRACER = __file__.rpartition("/sinks/")[0]
_counts: dict[str, int] = {}
# The keys of the AEAD objects that the target made, by `id`. The objects themselves do not show them.
_new_keys: dict[int, bytes] = {}


def install() -> dict[str, Any]:
    for name in (*HASHES, "blake2b", "blake2s", "new"):
        wrap(f"hashlib:{name}", _follow_hash(name))
    wrap(f"{PRIMITIVES}.hashes:Hash", _follow_hash("Hash"))
    observe("hashlib:pbkdf2_hmac", lambda hash_name, password, salt, *_, **__: _derive(password, salt))
    observe("hashlib:scrypt", lambda password, salt, **_: _derive(password, salt))
    observe("bcrypt:hashpw", _derive)
    observe("django.contrib.auth.hashers:make_password", lambda password, salt=None, *_, **__: _derive(password, salt))
    for place in ("bcrypt:checkpw", "argon2:PasswordHasher.hash", "argon2:PasswordHasher.verify"):
        observe(place, lambda *_, **__: _derive())
    for kdf, position in (("pbkdf2:PBKDF2HMAC", 2), ("scrypt:Scrypt", 0), ("argon2:Argon2id", 0)):
        observe(f"{PRIMITIVES}.kdf.{kdf}", _derive_later(position))
    observe(f"{PRIMITIVES}.ciphers.base:Cipher.encryptor", _encryptor, after=True)
    for name in ("AESGCM", "AESCCM", "AESOCB3", "ChaCha20Poly1305"):
        observe(f"{PRIMITIVES}.ciphers.aead:{name}.encrypt", _aead(name.lower()), after=True)
        observe(f"{PRIMITIVES}.ciphers.aead:{name}.generate_key", _random, after=True)
        observe(f"{PRIMITIVES}.ciphers.aead:{name}", _note_key, after=True)
    observe(f"{PRIMITIVES}.kdf.hkdf:HKDF.derive", _random, after=True)
    observe("os:urandom", _random, after=True)
    for package in ("Crypto", "Cryptodome"):
        for name in ("MD2", "MD4", "MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512"):
            wrap(f"{package}.Hash.{name}:new", _follow_hash(name.lower()))
        for name in ("AES", "DES", "DES3", "ARC2", "ARC4", "Blowfish", "CAST", "ChaCha20"):
            observe(f"{package}.Cipher.{name}:new", _follow_cipher(name), after=True)
        for name in ("PBKDF2", "scrypt"):
            observe(f"{package}.Protocol.KDF:{name}", lambda password, salt, *_, **__: _derive(password, salt))
    return {}


def _is_called_by_project() -> bool:
    frame = _getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(TRACER):
        frame = frame.f_back
    return in_workspace(frame.f_code.co_filename)


def _record(kind: str, /, **fields: object) -> None:
    """A loop of hashes or random numbers repeats itself, and must not fill the trace."""
    if _counts.get(kind, 0) < MAX_EVENTS and locate()[0]:
        _counts[kind] = _counts.get(kind, 0) + 1
        record(kind, **fields)


def _to_latin1(value: Any) -> str:
    return to_text(value.encode() if isinstance(value, str) else value)


def _random(value: bytes, *_: Any, **__: Any) -> None:
    if 8 <= len(value) <= 64:
        _record("random", bytes=to_text(value))


def _derive(password: Any = b"", salt: Any = None) -> None:
    is_own = salt is not None and _is_called_by_project()
    _record("derive", data=_to_latin1(password), salt=_to_latin1(salt) if is_own else None)


def _derive_later(position: int) -> Any:
    """These classes take the salt first, and the password in a later call."""
    return lambda *args, **kwargs: _derive(b"", kwargs.get("salt") or args[position])


def _encrypt(algorithm: str, key: Any, iv: Any) -> None:
    if _is_called_by_project():
        key_id = int.from_bytes(key, "big") % (2**31 - 1) if key else OLDER_KEY
        _record("encrypt", algorithm=algorithm.lower(), keyId=key_id, iv=to_text(iv) if iv else None)


def _encryptor(_result: Any, cipher: Any) -> None:
    owner = cipher.mode or cipher.algorithm
    iv = getattr(owner, "initialization_vector", None) or getattr(owner, "nonce", None)
    _encrypt(describe_cipher(cipher, cipher.algorithm, cipher.mode)[0], cipher.algorithm.key, iv)


def _aead(name: str) -> Any:
    return lambda _result, cipher, nonce, *_, **__: _encrypt(name, _new_keys.get(id(cipher)), nonce)


def _note_key(cipher: Any, key: bytes, *_: Any, **__: Any) -> None:
    if locate()[0]:
        _new_keys[id(cipher)] = key


def _follow_cipher(name: str) -> Any:
    def see(cipher: Any, key: bytes, mode: Any = None, *_: Any, **__: Any) -> None:
        algorithm = pycryptodome_cipher(name)(key, mode)[0]

        def encrypt(*args: Any, **kwargs: Any) -> Any:
            safely(_encrypt, algorithm, key, getattr(cipher, "iv", None) or getattr(cipher, "nonce", None))
            return methods[0](*args, **kwargs)

        def encrypt_and_digest(*args: Any, **kwargs: Any) -> Any:
            safely(_encrypt, algorithm, key, cipher.nonce)
            return methods[1](*args, **kwargs)

        if _is_called_by_project():
            methods = cipher.encrypt, getattr(cipher, "encrypt_and_digest", encrypt)
            cipher.encrypt = encrypt
            if hasattr(cipher, "encrypt_and_digest"):
                cipher.encrypt_and_digest = encrypt_and_digest

    return see


def _follow_hash(name: str) -> Any:
    def around(call: Any, args: Any, kwargs: Any) -> Any:
        made = call(*args, **kwargs)
        if kwargs.get("usedforsecurity") is False or "key" in kwargs or "salt" in kwargs or not _is_called_by_project():
            return made
        algorithm = made.algorithm.name if name == "Hash" else made.name if name == "new" else name
        given = [each for each in (*args, *kwargs.values()) if isinstance(each, (bytes, bytearray, memoryview))]
        return FollowedHash(made, algorithm, b"".join(bytes(each[: MAX_HASHED_BYTES + 1]) for each in given))

    return around


class FollowedHash:
    """Stands for a hash object, whose class is written in C, to see what it is fed."""

    def __init__(self, inner: Any, algorithm: str, data: bytes) -> None:
        self._inner, self._algorithm, self._data = inner, algorithm, data

    def update(self, data: Any) -> Any:
        result = self._inner.update(data)
        if len(self._data) <= MAX_HASHED_BYTES:
            self._data += memoryview(data).tobytes()[: MAX_HASHED_BYTES + 1]
        return result

    def copy(self) -> FollowedHash:
        return FollowedHash(self._inner.copy(), self._algorithm, self._data)

    def __getattr__(self, name: str) -> Any:
        if name in ("digest", "hexdigest", "finalize") and len(self._data) <= MAX_HASHED_BYTES:
            _record("digest", algorithm=self._algorithm, data=to_text(self._data))
        return getattr(object.__getattribute__(self, "_inner"), name)
