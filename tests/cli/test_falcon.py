"""Falcon's signatures of varying length, its two forms, and its names."""

import base64
import json
import unittest

from harness import Case, pem_of, read, write

FORMS = [("Falcon-512", "Falcon-padded-512", 666), ("Falcon-1024", "Falcon-padded-1024", 1280)]


class Falcon(Case):
    def short_signature(self, padded_size):
        """Now and then an unpadded one is as long as a padded one, or longer."""
        while len(signature := self.wattle("sign -k f.key data -o -")) >= padded_size:
            pass
        return signature

    def test_each_form_names_the_other(self):
        for plain, padded, size in FORMS:
            self.wattle(f"keygen -s {plain} -o f --force")
            short = self.short_signature(size)
            write("short", short)
            write("long", short.ljust(size, b"\0"))
            self.wattle("verify -p f.pub data --signature short")
            self.wattle("verify -p f.pub data --signature long", status=1, says=[f"-s {padded}"])
            self.wattle(f"verify -s {padded} -p f.pub data --signature long")
            self.wattle(
                f"verify -s {padded} -p f.pub data --signature short",
                status=1,
                says=[f"-s {plain}"],
            )
            write("other", b"other data")
            self.wattle("verify -p f.pub other --signature short", status=1, says=["signer's"])
            self.assertNotIn("padded", self.message)
            write("cut", short[:600])
            self.wattle(
                "verify -p f.pub data --signature cut", status=1, says=["600 bytes", "at most"]
            )

    def test_one_key_serves_both_forms(self):
        seed = "5a" * 48
        self.wattle(f"keygen -s Falcon-512 -o f --seed {seed}")
        self.wattle(f"keygen -s falconpadded512 -o p --seed {seed}")
        raw = self.wattle("key public f.pub --format raw")
        self.assertEqual((len(raw), raw), (897, self.wattle("key public p.key --format raw")))
        self.wattle("key convert -s Falcon-padded-512 f.key -o renamed.key")
        self.assertEqual(read("renamed.key"), read("p.key"))
        write("raw", raw)
        for scheme in ("Falcon-512", "Falcon-padded-512"):
            self.wattle(f"sign -s {scheme} -k f.key data")
            self.wattle(f"verify -s {scheme} -p raw data")
        self.assertEqual(len(read("data.sig")), 666)
        self.refused("verify -p raw data", "Falcon-512, Falcon-padded-512")
        self.refused("verify -s Falcon-padded-1024 -p f.pub data", "found a key of Falcon-512")

    def test_pasted_signatures(self):
        for scheme in ("Falcon-512", "Falcon-padded-1024"):
            self.wattle(f"keygen -s {scheme} -o f --force")
            signature = self.wattle("sign -k f.key - -o -", input=read("data"))
            for text in (
                signature,
                signature.hex().encode(),
                signature.hex(":").upper().encode(),
                base64.encodebytes(signature),
                pem_of(b"SIGNATURE", signature),
            ):
                self.wattle("verify -p f.pub data --signature -", input=text)

    def test_what_falcon_lacks(self):
        self.wattle("keygen -s Falcon-512 -o f")
        for option in ("--deterministic", "--context a", "--prehash SHA2-256"):
            self.refused(f"sign -k f.key data {option}", "does not apply to Falcon-512")
        self.refused(f"keygen -s Falcon-512 -o x --seed {'00' * 32}", "48")
        for name in ("FN-DSA", "fndsa512", "FN-DSA-1024"):
            self.refused(f"keygen -s {name} -o x", "FIPS 206", "Falcon-512")

    def test_list_tells_which_lengths_vary(self):
        rows = json.loads(self.wattle("list --json"))
        self.assertEqual(
            {
                row["name"]: (
                    row["signature_bytes"],
                    row["signature_length_varies"],
                    row["standing"],
                )
                for row in rows
                if row["family"] == "Falcon"
            },
            {
                "Falcon-512": (752, True, "pre-standard"),
                "Falcon-1024": (1462, True, "pre-standard"),
                "Falcon-padded-512": (666, False, "pre-standard"),
                "Falcon-padded-1024": (1280, False, "pre-standard"),
            },
        )
        table = self.wattle("list")
        self.assertRegex(table, rb"Falcon-512 +signature +1 +897 +<=752")
        self.assertRegex(table, rb"Falcon-padded-512 +signature +1 +897 +666")


unittest.main()
