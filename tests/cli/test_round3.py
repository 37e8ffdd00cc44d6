"""Kyber is never taken for ML-KEM, nor Dilithium for ML-DSA."""

import json
import unittest

from harness import Case, read, write

TWINS = (("Kyber512", "ML-KEM-512"), ("Kyber768-90s", "ML-KEM-768"), ("Dilithium2", "ML-DSA-44"))


class Round3(Case):
    def test_they_are_listed_as_superseded(self):
        rows = json.loads(self.wattle("list --json"))
        names = [f"Kyber{n}{suffix}" for suffix in ("", "-90s") for n in (512, 768, 1024)]
        self.assertEqual(
            [row["name"] for row in rows if row["standing"] == "superseded"],
            [*names, "Dilithium2", "Dilithium3", "Dilithium5"],
        )

    def test_a_key_file_keeps_its_scheme(self):
        for pair in TWINS:
            for name, twin in (pair, reversed(pair)):
                self.wattle(f"keygen -s {name} -o a --force")
                for file in ("a.key", "a.pub"):
                    shown = json.loads(self.wattle(f"key show {file} --json"))
                    self.assertEqual(shown["scheme"], name)
                    self.refused(f"key show {file} -s {twin}", f"key of {name}", f"expects {twin}")

    def test_a_raw_key_is_not_guessed(self):
        for name, twin in TWINS:
            self.wattle(f"keygen -s {name} -o a --force")
            write("raw", self.wattle("key public a.key --format raw"))
            self.refused("key show raw", "-s SCHEME", name, twin)
            self.assertEqual(self.wattle(f"key public raw -s {name}"), read("a.pub"))

    def test_a_suggestion_stays_in_the_family(self):
        for typed, meant in (
            ("Kyber786", "Kyber768"),
            ("Kyber768-90", "Kyber768-90s"),
            ("Dilithum3", "Dilithium3"),
            ("CRYSTALS-Dilithium3", None),
            ("CRYSTALS-Kyber-768", None),
            ("Kyber", "Kyber512"),
        ):
            advice = f"did you mean {meant}?" if meant else "unknown scheme"
            self.refused(f"keygen -s {typed} -o x", advice)
            self.assertNotIn("ML-", self.message)
        for typed in ("ML-KEM-768-90s", "ML-DSA-3"):
            self.refused(f"keygen -s {typed} -o x", "did you mean ML-")

    def test_dilithium_lacks_the_standards_options(self):
        self.wattle("keygen -s dilithium-3 -o a")
        self.wattle("sign -k a.key data")
        self.wattle("verify -p a.pub data")
        self.refused("sign -k a.key data --context x", "Dilithium3", "--context")
        self.refused("sign -k a.key data --prehash SHA2-256", "Dilithium3", "--prehash")


unittest.main()
