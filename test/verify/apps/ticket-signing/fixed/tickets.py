"""Sign festival tickets so that gates can check them offline."""
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

KEY_BITS = 3072
PSS = padding.PSS(padding.MGF1(hashes.SHA256()), padding.PSS.DIGEST_LENGTH)


def new_festival_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=KEY_BITS)


def sign(key, ticket: str) -> bytes:
    return key.sign(ticket.encode(), PSS, hashes.SHA256())


def is_genuine(public_key, ticket: str, signature: bytes) -> bool:
    try:
        public_key.verify(signature, ticket.encode(), PSS, hashes.SHA256())
    except InvalidSignature:
        return False
    return True


def issue(key, tickets: list[str]) -> dict:
    return {ticket: sign(key, ticket).hex() for ticket in tickets}
