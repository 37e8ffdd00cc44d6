"""Files of format version 1 must work in every release: never regenerate stored_v1.json.

Each entry is a share of leaves 0 to 99 as it was made, and the record after its first 40
signatures. The HSS share is under the passphrase "wattle".
"""

import base64
import hashlib
import json
import os
import unittest
from pathlib import Path

from harness import read, write
from leaves import Ledger, StatefulCase, one_time_signatures, remove_cache

STORED = json.loads(read(Path(__file__).with_name("stored_v1.json")))


class Stored(StatefulCase):
    def test_keys_and_records_open_and_derive_the_same_upper_levels(self):
        self.assertEqual(len(STORED), 2)
        os.makedirs("state/wattle/records")
        for stored in STORED:
            remove_cache("h.key")
            write("h.key", base64.b64decode(stored["key"]))
            write("h.pub", stored["public_key"].encode())
            write(
                f"state/wattle/records/{stored['record_name']}", base64.b64decode(stored["record"])
            )
            self.assertEqual(self.show("h.key")["scheme"], stored["scheme"])
            self.wattle("sign -k h.key data --passphrase-file -", input=b"wattle")
            self.wattle("verify -p h.pub data")
            self.assertEqual(Ledger(stored["scheme"]).add(read("data.sig")), 40)
            self.assertEqual(self.remaining(), "59")
            levels = one_time_signatures(stored["scheme"], read("data.sig"))
            upper = hashlib.sha256(b"".join(part for _, part in levels[:-1]))
            self.assertEqual(upper.hexdigest(), stored["upper_levels_sha256"])


unittest.main()
