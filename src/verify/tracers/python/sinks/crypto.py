"""The algorithms and key sizes of hashlib, hmac, cryptography and PyCryptodome."""

from __future__ import annotations

from ..attribution import record
from ..wrapping import observe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HASHES = "md5 sha1 sha224 sha256 sha384 sha512 sha3_224 sha3_256 sha3_384 sha3_512".split()
PRIMITIVES = "cryptography.hazmat.primitives"
PYCRYPTODOME_MODES = {
    1: "ecb",
    2: "cbc",
    3: "cfb",
    5: "ofb",
    6: "ctr",
    8: "ccm",
    9: "eax",
    10: "siv",
    11: "gcm",
    12: "ocb",
}


def install() -> dict[str, Any]:
    for name in HASHES:
        _record_choice(f"hashlib:{name}", "hash", lambda *_, name=name, **options: _hash(name, **options))
    _record_choice("hashlib:new", "hash", _hash)
    _record_choice("hashlib:pbkdf2_hmac", "kdf", lambda hash_name, *_, **__: (f"pbkdf2-{hash_name}", None))
    _record_choice("hashlib:scrypt", "kdf", lambda *_, **__: ("scrypt", None))
    _record_choice(
        "hmac:HMAC.__init__", "hmac", lambda _self, key, msg=None, digestmod="": (_name(digestmod), 8 * len(key))
    )
    _record_choice("hmac:digest", "hmac", lambda key, msg, digest: (_name(digest), 8 * len(key)))
    _cryptography()
    for package in ("Crypto", "Cryptodome"):
        _pycryptodome(package)
    _record_choice("rsa:newkeys", "keygen", lambda nbits, *_, **__: ("rsa", nbits))
    return {}


def _cryptography() -> None:
    _record_choice(f"{PRIMITIVES}.ciphers.base:Cipher.__init__", "cipher", describe_cipher)
    # Newer versions have `Hash` in Rust, so the algorithm's own class is what can be seen.
    for name in ("MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512"):
        _record_choice(f"{PRIMITIVES}.hashes:{name}.__init__", "hash", lambda *_, name=name: (name, None))
    keys = f"{PRIMITIVES}.asymmetric"
    _record_choice(
        f"{keys}.rsa:generate_private_key", "keygen", lambda public_exponent, key_size, *_, **__: ("rsa", key_size)
    )
    _record_choice(f"{keys}.dsa:generate_private_key", "keygen", lambda key_size, *_, **__: ("dsa", key_size))
    _record_choice(f"{keys}.dh:generate_parameters", "keygen", lambda generator, key_size, *_, **__: ("dh", key_size))
    _record_choice(f"{keys}.ec:generate_private_key", "keygen", lambda curve, *_, **__: ("ec", curve.key_size))


def _pycryptodome(package: str) -> None:
    for name in ("MD2", "MD4", "MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512"):
        _record_choice(f"{package}.Hash.{name}:new", "hash", lambda *_, name=name, **__: (name, None))
    for name in ("AES", "DES", "DES3", "ARC2", "ARC4", "Blowfish", "CAST", "ChaCha20"):
        _record_choice(f"{package}.Cipher.{name}:new", "cipher", pycryptodome_cipher(name))
    for name in ("RSA", "DSA"):
        _record_choice(f"{package}.PublicKey.{name}:generate", "keygen", lambda bits, *_, name=name, **__: (name, bits))
    _record_choice(
        f"{package}.Hash.HMAC:new", "hmac", lambda key, msg=b"", digestmod="md5": (_name(digestmod), 8 * len(key))
    )


def _record_choice(place: str, use: str, describe: Any) -> None:
    def see(*args: Any, **kwargs: Any) -> None:
        algorithm, bits = describe(*args, **kwargs)
        if algorithm:
            record("crypto", use=use, algorithm=algorithm.lower(), bits=bits if type(bits) is int else None)

    observe(place, see, operation="crypto")


def _hash(name: str, *_: Any, usedforsecurity: bool = True, **__: Any) -> tuple[str, None]:
    return name if usedforsecurity else "", None


def _name(digest: Any) -> str:
    name = digest if isinstance(digest, str) else digest.__name__
    return str(name).rpartition(".")[2].removeprefix("openssl_")


def describe_cipher(_self: Any, algorithm: Any, mode: Any = None, *_: Any, **__: Any) -> tuple[str, int]:
    return algorithm.name + (f"-{mode.name}" if mode else ""), algorithm.key_size


def pycryptodome_cipher(name: str) -> Any:
    def describe(key: bytes, mode: Any = None, *_: Any, **__: Any) -> tuple[str, int]:
        return name + (f"-{PYCRYPTODOME_MODES[mode]}" if mode in PYCRYPTODOME_MODES else ""), 8 * len(key)

    return describe
