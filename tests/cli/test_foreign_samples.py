"""The files in foreign/, which were made for these tests; the bc- ones by Bouncy Castle 1.72."""

import shutil
import unittest
from pathlib import Path

from harness import Case, read

SAMPLES = Path(__file__).resolve().parent / "foreign"


class Samples(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)

    def test_keys_have_their_fingerprints(self):
        for name, fingerprint in (
            ("bc-falcon.key", "64726f11bd0e67ad"),
            ("bc-falcon.pub", "64726f11bd0e67ad"),
            ("public.jwk", "ed2a0dbeadaa5f78"),
            ("private.jwk", "ed2a0dbeadaa5f78"),
            ("botan-dilithium.pub", "fc9b19c1b50d3f29"),
            ("oqs-kyber.pub", "8564b5dc6b61c21a"),
        ):
            self.assertEqual(self.show(name)["fingerprint"][:16], fingerprint, name)

    def test_prehash_signatures_verify(self):
        for name in ("hash-ml-dsa", "hash-slh-dsa"):
            self.wattle(f"verify -p {name}.pub message --signature {name}.sig")

    def test_falcon_layouts_are_named(self):
        line = "verify -p {} message --signature {}"
        self.wattle(line.format("falcon.pub", "falcon.sm"), status=1, says=["signed-message"])
        self.wattle(line.format("bc-falcon.pub", "bc-falcon.sig"), status=1, says=["the 42nd"])
        mended = read("bc-falcon.sig")[:41] + read("bc-falcon.sig")[42:]
        self.wattle(line.format("bc-falcon.pub", "-"), input=mended)

    def test_mu(self):
        self.wattle("mu -p mu.pub message -o mu")
        self.assertEqual(read("mu")[:8].hex(), "476a7729a24c0ce4")


if __name__ == "__main__":
    unittest.main()
