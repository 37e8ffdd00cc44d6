"""Pools, which do the work of signing that needs no message ahead of time."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from . import _core
from ._errors import InvalidArgument
from ._keys import PrivateKey

if TYPE_CHECKING:
    from typing_extensions import Self


class PoolInfo(NamedTuple):
    """A pool's counters."""

    level: int
    capacity: int
    signatures: int
    misses: int
    """Requests for which the pool had run out."""
    fill_error: str | None
    """Why the latest filling failed, in the background too."""


class Pool(_core.Pool):
    """Precomputed work for an ML-DSA or stateful key, which shortens each signature's wait.

    A pool starts empty. When it runs out it signs the ordinary way, or with fallback=False raises
    PoolEmpty. Threads may share it. Using an entry twice would give the key away, so a pool cannot
    be copied or pickled, and is empty in a forked child.
    """

    __slots__ = ()

    def __new__(
        cls, key: PrivateKey, capacity: int | None = None, *, fallback: bool = True
    ) -> Self:
        if not isinstance(key, PrivateKey):
            raise TypeError(f"key must be a wattle.PrivateKey, not {type(key)}")
        if capacity is not None and capacity < 1:
            raise InvalidArgument("capacity must be at least 1")
        return super().__new__(cls, key.prepare(), min(capacity or 0, sys.maxsize), fallback)

    def fill(self, most: int | None = None) -> None:
        """Add entries until the pool is full, or `most` have been added."""
        if most is not None and most < 0:
            raise InvalidArgument("most must not be negative")
        self._fill(sys.maxsize if most is None else min(most, sys.maxsize))

    def info(self) -> PoolInfo:
        """Return the pool's counters."""
        return PoolInfo(*self._describe())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        info = self.info()
        return f"<wattle.Pool with {info.level} of {info.capacity} entries>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a pool cannot be pickled or copied; make one in each process")
