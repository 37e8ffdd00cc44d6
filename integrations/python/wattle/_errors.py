"""What Wattle raises. Each message names the cause, and none holds a secret."""


class Error(Exception):
    """The base of Wattle's exceptions."""


class InvalidSignature(Error):
    """A signature is wrong, malformed or of the wrong length."""

    indices: tuple[int, ...] = ()
    """After verify_batch(), the places of all invalid items."""


class UnsupportedAlgorithm(Error, ValueError):
    """The scheme is unknown or broken, or lacks that operation or option."""


class InvalidArgument(Error, ValueError):
    """A value is out of range, such as the length of a context or of a ciphertext."""


class InvalidKey(Error, ValueError):
    """A key or its file is damaged, or is not of the kind that was asked for."""


# pyca/cryptography raises TypeError for a missing password, and ValueError for a wrong one.
class InvalidPassword(Error, TypeError, ValueError):
    """The password is missing or wrong, or was given for a key that is not encrypted."""


class StateError(Error):
    """A stateful key's file or record cannot be used, so nothing was signed."""


class KeyExhausted(StateError):
    """A stateful key has too few signatures left."""


class KeyNotAdopted(StateError):
    """A stateful key's file is new to this account: see StatefulKey.adopt()."""


class PoolEmpty(Error):
    """A pool with fallback=False has run out."""


class StateWarning(UserWarning):
    """A stateful key's file was an old copy, or its cache or log is out of order."""
