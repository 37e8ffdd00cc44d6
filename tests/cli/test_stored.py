"""The program opens stored stateful keys. ../formats/test_state.c describes the sealed ones."""

import hashlib
import json
import os
import shutil
import unittest
from pathlib import Path

from harness import read, write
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

    def test_a_share_with_its_trimmed_cache_its_record_of_version_2_and_its_log(self):
        """It got leaves 5 to 8 of plain.key, was adopted on another machine, and signed once."""
        shutil.copytree(SAMPLES / "lms", ".", dirs_exist_ok=True, copy_function=shutil.copyfile)
        record = f"state/wattle/records/{read('record')[20:52].hex()}"
        os.renames("record", record)
        os.rename("log", f"{record}.log")
        os.rename("cache", "share.key.cache")
        self.refused("sign -k plain.key data", "wattle key adopt")
        self.wattle("sign -k share.key data")
        self.assertNotIn("cache", self.message)
        self.wattle("verify -p plain.pub data")
        old, new = json.loads(self.wattle("key log share.key --json"))
        digest = hashlib.sha256(b"a note").hexdigest()
        self.assertEqual(
            old, {"leaf": "5", "time": "2027-01-01T10:42:52Z", "sha256": digest, "name": "note.txt"}
        )
        self.assertEqual((new["leaf"], new["name"]), ("6", "data"))


unittest.main()
