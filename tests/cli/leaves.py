"""What the tests of stateful keys share: reading leaves out of signatures, and a fresh machine."""

import os
from pathlib import Path

from harness import Case, read

LMS = "LMS-SHA256-H5-W2"
HSS = "HSS-SHA256-H5-W2/H5-W2"
HSS_DEEP = "HSS-SHA256-H5-W2/H5-W2/H5-W2/H5-W2"
XMSSMT = "XMSSMT-SHA2_20/4_256"

LMS_SIGNATURE = 4 + 4 + 32 + 133 * 32 + 4 + 5 * 32
LMS_PUBLIC = 56
XMSS_LAYER = 67 * 32 + 5 * 32


def one_time_signatures(scheme, signature):
    """From the top, each level's leaf (counted across that level) and what it wrote there."""
    if scheme.startswith("XMSSMT"):
        index = int.from_bytes(signature[:3], "big")
        layers = [signature[at : at + XMSS_LAYER] for at in range(35, len(signature), XMSS_LAYER)]
        return [(index >> 5 * layer, part) for layer, part in enumerate(layers)][::-1]
    found, index = [], 0
    for at in range(
        4 if scheme.startswith("HSS") else 0, len(signature), LMS_SIGNATURE + LMS_PUBLIC
    ):
        index = index * 32 + int.from_bytes(signature[at : at + 4], "big")
        found.append((index, signature[at : at + LMS_SIGNATURE + LMS_PUBLIC]))
    return found


class Ledger:
    """All that one key has signed. Fails if any one-time key, at any level, signs two things."""

    def __init__(self, scheme):
        self.scheme = scheme
        self.seen = {}
        self.leaves = set()

    def add(self, signature):
        levels = one_time_signatures(self.scheme, signature)
        leaf = levels[-1][0]
        assert leaf not in self.leaves, f"leaf {leaf} was used twice"
        self.leaves.add(leaf)
        for level, (index, part) in enumerate(levels[:-1]):
            assert self.seen.setdefault((level, index), part) == part, f"level {level}, {index}"
        return leaf


def next_leaf_in(path):
    """The key file's own count, as docs/formats/state.md lays it out."""
    return int.from_bytes(read(path)[116:148], "big")


def cache_files(key):
    return list(Path().glob(f"{key}.cache*"))


def remove_cache(key):
    for path in cache_files(key):
        path.unlink()


class StatefulCase(Case):
    """After make(), the key is `h.key` and every sign() is checked against all earlier ones."""

    def setUp(self):
        super().setUp()
        self.move_to_machine("state")

    def move_to_machine(self, name):
        os.environ["XDG_STATE_HOME"] = os.path.abspath(name)

    def make(self, scheme, *more):
        self.wattle(f"keygen -s {scheme} -o h --force", *more)
        self.ledger = Ledger(scheme)

    def sign(self, key="h.key", *more, **options):
        signature = self.wattle(f"sign -k {key} data -o -", *more, **options)
        message = self.message
        self.wattle("verify -p h.pub data --signature -", input=signature)
        self.message = message
        return self.ledger.add(signature)

    def remaining(self, key="h.key"):
        return self.show(key)["remaining"]
