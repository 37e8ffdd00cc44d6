"""Public and private keys. Their operations are in C; their encodings are here."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NoReturn

from . import _core
from ._errors import InvalidArgument, InvalidSignature
from ._schemes import number_of, scheme_of
from ._serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    is_raw,
)

if TYPE_CHECKING:
    from collections.abc import Iterable

    from _typeshed import ReadableBuffer, StrPath
    from typing_extensions import Self

    Item = (
        tuple["PublicKey", ReadableBuffer, ReadableBuffer]
        | tuple["PublicKey", ReadableBuffer, ReadableBuffer, ReadableBuffer | None]
    )

# The library's wattle_key_part.
PUBLIC, EXPANDED, SEED = 1, 2, 3


def write_new_file(path: StrPath, contents: bytes, mode: int) -> None:
    with open(path, "xb", 0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        try:
            while contents:
                contents = contents[file.write(contents) :]
            os.fsync(file.fileno())
        except BaseException:
            os.unlink(path)
            raise


class Key(_core.Key):
    __slots__ = ()

    @property
    def scheme(self) -> str:
        """The name of the key's scheme."""
        return scheme_of(self._number).name

    def __repr__(self) -> str:
        return f"<wattle.{type(self).__name__} {self.scheme}>"

    # A key without state never changes, so it serves as its own copy.
    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()


class PublicKey(_core.Public, Key):
    """A key that verifies or encapsulates. Threads may share it, and it can be pickled."""

    __slots__ = ()

    def public_bytes(
        self, encoding: Encoding = Encoding.PEM, format: PublicFormat | None = None
    ) -> bytes:
        """Return the key as a SubjectPublicKeyInfo, or raw."""
        if is_raw(encoding, format, PublicFormat):
            return self.public_bytes_raw()
        return _core.write_key(self, False, encoding is Encoding.PEM, None)

    def public_bytes_raw(self) -> bytes:
        """Return the key in its standard's own encoding, for from_public_bytes()."""
        return self._export(PUBLIC, scheme_of(self._number).public_key_size)

    def save(self, path: StrPath) -> None:
        """Write the key to a new PEM file. Raise FileExistsError rather than replace one."""
        write_new_file(path, self.public_bytes(), 0o666)

    # By its file, which is the same for the LMS and the HSS form of one key.
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return self.public_bytes(Encoding.DER) == other.public_bytes(Encoding.DER)

    def __hash__(self) -> int:
        return hash(self.public_bytes(Encoding.DER))

    def __reduce__(self) -> tuple[Any, ...]:
        from ._files import load_public_key

        scheme = None if self._takes_both_forms else self.scheme
        return load_public_key, (self.public_bytes(Encoding.DER), None, scheme)


class PrivateKey(_core.Private, Key):
    """A key that signs or decapsulates. Threads may share it, and it is wiped when it is freed."""

    __slots__ = ()

    def public_key(self) -> PublicKey:
        """Return the key's public half. Keep it: each call makes another."""
        return self._public_half(PublicKey)

    def private_bytes(
        self,
        encoding: Encoding = Encoding.PEM,
        format: PrivateFormat | None = None,
        encryption_algorithm: NoEncryption | BestAvailableEncryption | None = None,
    ) -> bytes:
        """Return the key as PKCS#8, or its raw seed. Python cannot wipe the result."""
        password = None
        if isinstance(encryption_algorithm, BestAvailableEncryption):
            password = encryption_algorithm.password
        elif not isinstance(encryption_algorithm, NoEncryption | None):
            raise TypeError(
                "encryption_algorithm must be wattle.BestAvailableEncryption or "
                f"wattle.NoEncryption, not {type(encryption_algorithm)}"
            )
        if not is_raw(encoding, format, PrivateFormat):
            return _core.write_key(self, True, encoding is Encoding.PEM, password)
        if password is not None:
            raise InvalidArgument("a raw key cannot be encrypted")
        return self.private_bytes_raw()

    def private_bytes_raw(self) -> bytes:
        """Return the seed, for from_seed_bytes(). A key that was loaded without it raises."""
        return self._export(SEED, scheme_of(self._number).seed_size)

    def private_bytes_expanded(self) -> bytes:
        """Return the secret key in its standard's own encoding, for from_expanded_bytes()."""
        return self._export(EXPANDED, scheme_of(self._number).secret_key_size)

    def save(self, path: StrPath, password: bytes | str | None = None) -> None:
        """Write the key to a new PEM file that only its owner can read.

        Raise FileExistsError rather than replace one.
        """
        encryption = None if password is None else BestAvailableEncryption(password)
        write_new_file(path, self.private_bytes(encryption_algorithm=encryption), 0o600)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key cannot be pickled; load it in each process")


def from_public_bytes(scheme: str, data: ReadableBuffer) -> PublicKey:
    """Return the public key with that raw encoding.

    LMS, HSS, XMSS and XMSSMT serve as names too, since those keys state their parameters.
    """
    return _core.import_key(PublicKey, number_of(scheme), PUBLIC, data)


def from_seed_bytes(scheme: str, data: ReadableBuffer) -> PrivateKey:
    """Return the private key that the seed gives."""
    return _core.import_key(PrivateKey, number_of(scheme), SEED, data)


def from_expanded_bytes(scheme: str, data: ReadableBuffer) -> PrivateKey:
    """Return the private key with that raw encoding, if its parts belong together."""
    return _core.import_key(PrivateKey, number_of(scheme), EXPANDED, data)


def verify_batch(items: Iterable[Item]) -> None:
    """Verify tuples of (public key, signature, data), with a context as an optional fourth.

    Keys and schemes may all differ. If any item is invalid this raises InvalidSignature, whose
    `indices` lists all that are.
    """
    batch = tuple(items)
    if invalid := _core.find_invalid(batch):
        error = InvalidSignature(
            f"{len(invalid)} of {len(batch)} signatures are not valid, first item {invalid[0]}"
        )
        error.indices = tuple(invalid)
        raise error
