"""A folder of apps/ includes only folders that come before it."""

import re
import unittest
from pathlib import Path

APPS = Path(__file__).resolve().parents[2] / "apps"
ORDER = [
    "common",
    "bench",
    "cli/io",
    "cli/keys",
    "cli/output",
    "cli",
    "cli/commands",
    "cluster/etcd",
    "cluster/keys",
    "ledger/chain",
    "ledger/study",
    "ledger/sheet",
    "ledger/store",
    "ledger/commands",
    "compare",
    "node",
]


class Folders(unittest.TestCase):
    def test_order(self):
        """A program's main.c stands above them all."""
        seen = set()
        for source in APPS.rglob("*.[ch]"):
            if source.name != "main.c":
                folder = source.parent.relative_to(APPS).as_posix()
                used = set(re.findall(r'#include "(.+)/', source.read_text()))
                self.assertLessEqual(used, set(ORDER[: ORDER.index(folder) + 1]), source)
                seen.add(folder)
        self.assertEqual(seen, set(ORDER))


unittest.main()
