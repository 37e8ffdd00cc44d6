"""The library's registry of schemes."""

from functools import lru_cache
from typing import NamedTuple

from . import _core


class Scheme(NamedTuple):
    """A parameter set. Sizes are in bytes: the largest where they vary, and 0 for what it lacks."""

    name: str
    family: str
    specification: str
    standing: str
    """'standard', 'pre-standard', 'superseded' or 'broken'."""
    level: int
    """NIST's security category."""
    signs: bool
    encapsulates: bool
    stateful: bool
    has_context: bool
    has_prehash: bool
    has_mu: bool
    has_deterministic: bool
    has_pool: bool
    seed_size: int
    public_key_size: int
    secret_key_size: int
    signature_size: int
    ciphertext_size: int
    shared_secret_size: int
    oid: bytes
    """The contents of the DER OBJECT IDENTIFIER in its key files."""


@lru_cache(maxsize=512)
def number_of(name: str) -> int:
    return _core.find_scheme(name)


@lru_cache(maxsize=512)
def scheme_of(number: int) -> Scheme:
    return Scheme(*_core.describe_scheme(number))


def describe(scheme: str) -> Scheme:
    """Return the scheme of that name, in any letter case and with or without separators."""
    return scheme_of(number_of(scheme))


def schemes() -> list[str]:
    """Return the names of all schemes, but for most combinations of HSS levels."""
    return [scheme_of(number).name for number in _core.list_schemes()]
