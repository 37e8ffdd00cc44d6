"""A manifest of version 1 still verifies."""

import json
import unittest

from harness import write
from samples import SampleCase

VERIFY = "verify -p release.pub --manifest release/MANIFEST"


class Manifest(SampleCase):
    folder = "manifest"

    def test_the_sample(self):
        # Not every system could check out a file of this name.
        self.wattle(VERIFY, status=1, says=[r"release/a\b\x0ac: missing", "1 of 3"])
        write("release/a\\b\nc", b"odd\n")
        told = json.loads(self.wattle(f"{VERIFY} --json"))
        self.assertEqual([row["file"] for row in told["files"]], ["a\\b\nc", "app", "lib/read me"])
        self.assertEqual(told["manifest"]["comment"], "app 1.0")


unittest.main()
