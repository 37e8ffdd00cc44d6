"""Generating keys, and loading them from files."""

from __future__ import annotations

import codecs
import os
import re
from typing import TYPE_CHECKING

from . import _core
from ._errors import InvalidArgument, InvalidKey, InvalidPassword
from ._keys import PrivateKey, PublicKey, from_expanded_bytes, from_public_bytes
from ._schemes import describe, number_of
from ._serialization import BestAvailableEncryption, password_bytes
from ._stateful import open_key, refuse_existing

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, StrPath

KEY_BLOCK = re.compile(rb"-----BEGIN [A-Z ]{1,40}KEY-----.*?(?:KEY-----|$)", re.DOTALL)
ONE_LEVEL = (1).to_bytes(4, "big")  # how an HSS public key begins


def generate(
    scheme: str,
    path: StrPath | None = None,
    password: bytes | str | None = None,
    *,
    allow_broken: bool = False,
) -> PrivateKey:
    """Return a new private key. With `path`, also write it to that new file.

    A stateful scheme needs `path`, and gives a StatefulKey. `password` encrypts the file.
    """
    if path is None and password is None:
        return _core.generate(PrivateKey, number_of(scheme), allow_broken)
    if path is None:
        raise InvalidArgument("a password is for the key's file, so it needs a path")
    secret = None if password is None else BestAvailableEncryption(password).password
    refuse_existing(path)
    if describe(scheme).stateful:
        return open_key(path, secret, number_of(scheme), new=True)[0]
    key = _core.generate(PrivateKey, number_of(scheme), allow_broken)
    key.save(path, secret)
    return key


def contents_of(source: StrPath | ReadableBuffer) -> bytes:
    """One byte past the limit is enough for the library to refuse the file."""
    limit = _core.MAX_KEYFILE_SIZE + 1
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            contents = file.read(limit)
    else:
        contents = memoryview(source).cast("B")[:limit].tobytes()
    if len(contents) < limit and contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return contents.decode("utf-16", "replace").encode()
    return contents


def as_scheme(key: PrivateKey | PublicKey, scheme: str, name: str) -> PrivateKey | PublicKey:
    """Falcon's two forms share their keys, and a stateful key's file states only its top level."""
    found, wanted = describe(key.scheme), describe(scheme)
    if found == wanted:
        return key
    is_falcon = found.family == wanted.family == "Falcon" and found.level == wanted.level
    if isinstance(key, PrivateKey) and is_falcon:
        return from_expanded_bytes(scheme, key.private_bytes_expanded())
    # XMSS and XMSS^MT number their sets alike, so the raw key would pass for either.
    is_same_tree = found.stateful and wanted.stateful and found.oid == wanted.oid
    if isinstance(key, PublicKey) and (is_falcon or is_same_tree):
        return from_public_bytes(scheme, key.public_bytes_raw())
    raise InvalidKey(f"{name}: found a key of {found.name}; expected {wanted.name}")


def load_pair(
    blocks: list[bytes], password: bytes | str | None, scheme: str | None, name: str
) -> PrivateKey:
    """A private key may share its file with its own public key, and with no other."""
    private = [block for block in blocks if b"PRIVATE KEY" in block]
    if len(private) == 1 and len(blocks) == 2:
        blocks.remove(private[0])
        key = load_private_key(private[0], password, scheme)
        if key.public_key() == load(blocks[0], None, scheme):
            return key
    raise InvalidKey(f"{name}: found several keys; expected one")


def load(
    source: StrPath | ReadableBuffer, password: bytes | str | None = None, scheme: str | None = None
) -> PrivateKey | PublicKey:
    """Return the key in a PEM or DER file, given its path or its contents.

    The path of a stateful key gives a StatefulKey. With `scheme`, a key of another is refused; it
    also chooses between the forms of Falcon, and between those of LMS and HSS.
    """
    # As a path, a key's text would appear in the message of FileNotFoundError.
    if isinstance(source, str) and "-----BEGIN" in source:
        source = source.encode(errors="replace")
    path = source if isinstance(source, str | os.PathLike) else None
    name = "the key file" if path is None else repr(os.fspath(path))
    contents = contents_of(source)
    if len(blocks := KEY_BLOCK.findall(contents)) > 1:
        return load_pair(blocks, password, scheme, name)
    secret = None if password is None else password_bytes(password)
    wanted = 0 if scheme is None else number_of(scheme)

    found = _core.read_key(PublicKey, PrivateKey, name, contents, secret, wanted)
    if found is not None:
        key, was_encrypted = found
    elif path is not None:
        key, was_encrypted = open_key(path, secret, wanted, new=False)
    else:
        raise InvalidKey("a stateful key counts its signatures in its own file; give its path")
    if password is not None and not was_encrypted:
        raise InvalidPassword(f"{name}: a password was given, but the key is not encrypted")

    if found is None:
        return key
    if scheme is not None:
        return as_scheme(key, scheme, name)
    if isinstance(key, PublicKey) and describe(key.scheme).oid == describe("HSS").oid:
        raw = key.public_bytes_raw()
        if raw.startswith(ONE_LEVEL):
            key._take_bare_lms(raw)
    return key


def load_private_key(
    source: StrPath | ReadableBuffer, password: bytes | str | None = None, scheme: str | None = None
) -> PrivateKey:
    """Like load(), but refuse a public key."""
    key = load(source, password, scheme)
    if not isinstance(key, PrivateKey):
        raise InvalidKey(f"found a public key of {key.scheme}; expected a private key")
    return key


def load_public_key(
    source: StrPath | ReadableBuffer, password: bytes | str | None = None, scheme: str | None = None
) -> PublicKey:
    """Like load(), but give the public half of a private key."""
    key = load(source, password, scheme)
    return key.public_key() if isinstance(key, PrivateKey) else key
