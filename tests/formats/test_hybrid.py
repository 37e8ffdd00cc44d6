"""Hybrid keys with what they once made: signatures and encryptions of the file `data`."""

import unittest

from harness import read
from samples import SampleCase


class Hybrid(SampleCase):
    folder = "hybrid"

    def test_encrypted_files_open(self):
        for key in ("x-wing.key", "identity.txt"):
            self.assertEqual(self.wattle(f"key public {key} --format age"), read("recipient.txt"))
            for file in ("data.age", "armored.age"):
                self.assertEqual(self.wattle(f"decrypt -k {key} {file}"), read("data"))

    def test_composite_keys_open_and_their_signatures_hold(self):
        for name in ("rsa", "ecdsa"):
            again = self.wattle(f"key convert {name}.der --format der -o -")
            self.assertEqual(again, read(f"{name}.der"))
            self.wattle(f"verify -p {name}.der data --signature {name}.sig")
        self.assertEqual(self.wattle("key public rsa.der --format der"), read("rsa-public.der"))


unittest.main()
