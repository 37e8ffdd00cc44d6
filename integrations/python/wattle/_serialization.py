"""The arguments of public_bytes() and private_bytes(), named as in pyca/cryptography."""

import enum

from ._errors import InvalidArgument

# The command line's limit, so that it opens whatever is encrypted here.
MAX_PASSWORD_LENGTH = 1023


class Encoding(enum.Enum):
    """How a key is written."""

    PEM = "PEM"
    DER = "DER"
    Raw = "Raw"


class PublicFormat(enum.Enum):
    """The structure around a public key."""

    SubjectPublicKeyInfo = "SubjectPublicKeyInfo"
    Raw = "Raw"


class PrivateFormat(enum.Enum):
    """The structure around a private key."""

    PKCS8 = "PKCS8"
    Raw = "Raw"


class NoEncryption:
    """Write the private key as it is."""


class BestAvailableEncryption:
    """Encrypt the private key as the command line does: PBKDF2-HMAC-SHA256 and AES-256-CBC."""

    def __init__(self, password: bytes | str) -> None:
        self.password = password_bytes(password)
        if not self.password:
            raise InvalidArgument("the password is empty, and would protect nothing")


def password_bytes(password: bytes | str) -> bytes:
    if isinstance(password, str):
        password = password.encode(errors="surrogateescape")  # as os.environ decodes
    elif not isinstance(password, bytes | bytearray | memoryview):
        raise TypeError(f"password must be bytes or str, not {type(password)}")
    encoded = bytes(password)
    if len(encoded) > MAX_PASSWORD_LENGTH:
        raise InvalidArgument(f"the password is longer than {MAX_PASSWORD_LENGTH} bytes")
    return encoded


def is_raw(encoding: Encoding, format: enum.Enum | None, formats: type[enum.Enum]) -> bool:
    if not isinstance(encoding, Encoding):
        raise TypeError(f"encoding must be a wattle.Encoding, not {type(encoding)}")
    if format is not None and not isinstance(format, formats):
        raise TypeError(f"format must be a wattle.{formats.__name__}, not {type(format)}")
    if format is not None and (format.name == "Raw") != (encoding is Encoding.Raw):
        raise InvalidArgument("the Raw encoding and the Raw format go only with each other")
    return encoding is Encoding.Raw
