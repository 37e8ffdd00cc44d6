"""Post-quantum signatures and key encapsulation.

    key = wattle.generate("ML-DSA-65")
    signature = key.sign(b"message")
    key.public_key().verify(signature, b"message")  # or raises wattle.InvalidSignature

Wattle is neither independently audited nor FIPS-validated.
"""

from . import _core
from ._errors import (
    Error,
    InvalidArgument,
    InvalidKey,
    InvalidPassword,
    InvalidSignature,
    KeyExhausted,
    KeyNotAdopted,
    PoolEmpty,
    StateError,
    StateWarning,
    UnsupportedAlgorithm,
)
from ._files import generate, load, load_private_key, load_public_key
from ._keys import (
    PrivateKey,
    PublicKey,
    from_expanded_bytes,
    from_public_bytes,
    from_seed_bytes,
    verify_batch,
)
from ._pool import Pool, PoolInfo
from ._schemes import Scheme, describe, schemes
from ._serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from ._stateful import StatefulKey

__version__ = _core.VERSION

__all__ = [
    "BestAvailableEncryption",
    "Encoding",
    "Error",
    "InvalidArgument",
    "InvalidKey",
    "InvalidPassword",
    "InvalidSignature",
    "KeyExhausted",
    "KeyNotAdopted",
    "NoEncryption",
    "Pool",
    "PoolEmpty",
    "PoolInfo",
    "PrivateFormat",
    "PrivateKey",
    "PublicFormat",
    "PublicKey",
    "Scheme",
    "StateError",
    "StateWarning",
    "StatefulKey",
    "UnsupportedAlgorithm",
    "describe",
    "from_expanded_bytes",
    "from_public_bytes",
    "from_seed_bytes",
    "generate",
    "load",
    "load_private_key",
    "load_public_key",
    "schemes",
    "verify_batch",
]

# Tracebacks, help() and pickles should show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
