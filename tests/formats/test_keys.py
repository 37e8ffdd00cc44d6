"""Key files for which Wattle chose the layout or the encryption, with what they once made.

Each signature is of the file `data`. ML-DSA-44.key is under the passphrase "wattle".
"""

import unittest

from harness import der_of, read, write
from samples import SampleCase

SIGNERS = ("Dilithium2", "Falcon-512", "Falcon-padded-512", "Hawk-512", "HAETAE-2")
KEMS = ("Kyber512", "Kyber512-90s")


class Keys(SampleCase):
    folder = "keys"

    def test_they_open_and_are_written_as_they_were(self):
        for name in SIGNERS + KEMS:
            with self.subTest(name):
                private, public = self.show(f"{name}.key"), self.show(f"{name}.pub")
                self.assertEqual((private["scheme"], private["type"]), (name, "private"))
                self.assertEqual(public["fingerprint"], private["fingerprint"])
                self.assertEqual(self.wattle(f"key convert {name}.key -o -"), read(f"{name}.key"))
                self.assertEqual(self.wattle(f"key public {name}.key"), read(f"{name}.pub"))

    def assert_signs(self, name, options, **more):
        self.wattle(f"verify -p {name}.pub data --signature {name}.sig")
        self.wattle(f"sign -k {name}.key data {options}", **more)
        self.wattle(f"verify -p {name}.pub data")

    def test_old_signatures_hold_and_new_ones_are_made(self):
        for name in SIGNERS:
            self.assert_signs(name, "--allow-broken")

    def test_an_encrypted_key_opens(self):
        self.assertIn(b"BEGIN ENCRYPTED PRIVATE KEY", read("ML-DSA-44.key"))
        self.assert_signs("ML-DSA-44", "--passphrase-file -", input=b"wattle")

    def test_old_ciphertexts_give_their_secrets(self):
        for name in KEMS:
            secret = self.wattle(f"decap -k {name}.key {name}.ct --secret -")
            self.assertEqual(secret, read(f"{name}.secret"))

    def test_a_later_version_of_pkcs8_is_named(self):
        der = der_of(read("Falcon-512.key"))
        self.assertEqual(der[4:7], b"\2\1\0")
        write("later.key", der[:6] + b"\2" + der[7:])
        self.refused("key show later.key", "version is neither v1 nor v2")


unittest.main()
