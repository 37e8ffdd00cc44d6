"""Keys of LMS, HSS, XMSS and XMSS^MT, which count their signatures in their file."""

from __future__ import annotations

import errno
import operator
import os
from typing import TYPE_CHECKING, NoReturn

from . import _core
from ._errors import InvalidArgument
from ._keys import PrivateKey

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, StrPath

COUNT_SIZE = 32


def count_bytes(count: int) -> bytes:
    count = operator.index(count)
    if not 0 < count < 256**COUNT_SIZE:
        raise InvalidArgument("count must be at least 1, and less than 2**256")
    return count.to_bytes(COUNT_SIZE, "big")


def refuse_existing(path: StrPath) -> None:
    """Only for the usual exception: the store itself never replaces a file."""
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), os.fspath(path))


class StatefulKey(PrivateKey):
    """A private key that lives in its file, and gives out each one-time leaf once.

    Threads and processes may sign with one file at once, and a forked child may use its parent's
    key. The key cannot be copied, pickled or exported.
    """

    __slots__ = ()

    def remaining(self) -> int:
        """Return how many more signatures the key can make."""
        return _core.remaining(self)

    def reserve(self, count: int) -> None:
        """Take that many leaves with one write, so that signing with them needs none.

        Those that are unused when the key is freed are lost.
        """
        _core.reserve(self, count_bytes(count))

    def split(self, path: StrPath, count: int) -> None:
        """Move that many leaves into a new key file, for another machine or as a backup."""
        refuse_existing(path)
        _core.split(self, os.fsencode(path), count_bytes(count))

    def adopt(self, *, only_copy: bool, after: ReadableBuffer | None = None) -> None:
        """Let a key file that has moved here sign.

        With only_copy=True you vouch that no other copy of the file has signed since this one was
        made, or ever will. If one does, a leaf is used twice and anyone can forge signatures. So
        ask a person, and never call this merely because signing raised KeyNotAdopted.

        If the file may be out of date, give its latest signature as `after`, to move past it.
        """
        if only_copy is not True:
            raise InvalidArgument("only the one copy that will sign from now on may be adopted")
        _core.adopt(self, after)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a stateful key cannot be pickled or copied; load its file in each process")

    __copy__ = __reduce__


def open_key(
    path: StrPath, password: bytes | None, scheme: int, *, new: bool
) -> tuple[StatefulKey, bool]:
    # The real path, so that a later chdir() or a changed link leads to no other file.
    return _core.open_store(StatefulKey, os.fsencode(os.path.realpath(path)), password, scheme, new)
