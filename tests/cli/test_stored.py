"""The program opens the sealed keys of format version 1. ../formats/test_state.c describes them."""

import shutil
import unittest
from pathlib import Path

from harness import write
from leaves import StatefulCase, next_leaf_in

SAMPLES = Path(__file__).resolve().parents[1] / "formats" / "state"


class Stored(StatefulCase):
    def test_sealed_keys_sign_with_their_passphrase(self):
        for family in ("hss", "xmssmt"):
            key = shutil.copyfile(SAMPLES / family / "sealed.key", f"{family}.key")
            self.wattle(f"key adopt {key} --only-copy")
            self.wattle(f"sign -k {key} data --passphrase-file", write("passphrase", b"wattle"))
            self.wattle("verify data -p", str(SAMPLES / family / "plain.pub"))
            self.assertEqual(next_leaf_in(key), 39)


unittest.main()
