"""Composite ML-DSA and X-Wing on the command line, with their drafts' own files."""

import base64
import json
import unittest

from harness import Case, read, write
from published import VECTORS

PUBLISHED = json.loads((VECTORS / "composite/signatures.json").read_text())
COMPOSITES = {test["tcId"][3:]: test for test in PUBLISHED["tests"] if "id-MLDSA" in test["tcId"]}


def save(name, text):
    return write(name, base64.b64decode(text))


class Hybrids(Case):
    def test_all_are_listed(self):
        rows = {row["name"]: row for row in json.loads(self.wattle("list --json"))}
        self.assertEqual(len(COMPOSITES), 18)
        for name in [*COMPOSITES, "MLKEM768-X25519"]:
            self.assertEqual(rows[name]["standing"], "pre-standard")
        self.assertRegex(self.wattle("list"), rb"MLDSA65-Ed25519-SHA512 +signature +3 +1984 +3373")

    def test_published_keys_certificates_and_signatures(self):
        save("m", PUBLISHED["m"])
        context = base64.b64decode(PUBLISHED["ctx"]).hex()
        for name, test in COMPOSITES.items():
            with self.subTest(name):
                for field in ("x5c", "sk", "sk_pkcs8", "sWithContext"):
                    save(field, test[field])
                self.wattle(f"verify -p x5c m --signature sWithContext --context-hex {context}")
                self.wattle("verify -p x5c m --signature sWithContext", status=1)
                written = self.wattle(f"key convert -s {name} sk --format der -o -")
                self.assertEqual(written, read("sk_pkcs8"))
                # This replaces the signature of the set before, whose length may be any.
                self.wattle("sign -k sk_pkcs8 m")
                self.wattle("verify -p x5c m")

    def test_a_new_key_under_a_passphrase_signs_a_pipe(self):
        secret = {"P": "open sesame"}
        data = bytes(3_000_000)
        self.wattle("keygen -s MLDSA87-ECDSA-P384-SHA512 -o c --passphrase-env P", env=secret)
        self.wattle("sign -k c.key - -o sig --passphrase-env P", input=data, env=secret)
        self.wattle("verify -p c.pub - --signature sig", input=data)
        self.wattle("verify -p c.pub - --signature sig", input=data + b"x", status=1)
        write("half", read("sig")[:4627])
        self.wattle("verify -p c.pub - --signature half", input=data, status=1)
        self.assertEqual(self.show("c.pub")["scheme"], "MLDSA87-ECDSA-P384-SHA512")

    def test_lines(self):
        self.wattle("keygen -s MLDSA44-ECDSA-P256-SHA256 -o c")
        write("messages", b"one\ntwo\n")
        write("signatures", self.wattle("sign -k c.key --lines messages"))
        self.wattle("verify -p c.pub --lines messages --signature signatures")

    def test_what_a_composite_lacks_is_refused(self):
        self.wattle("keygen -s MLDSA65-ECDSA-P256-SHA512 -o c")
        self.refused("sign -k c.key data --deterministic", "--deterministic")
        self.refused("sign -k c.key data --prehash SHA2-512", "--prehash")
        self.refused(f"keygen -s MLDSA65-Ed25519-SHA512 -o d --seed {'00' * 32}", "no seed")
        self.refused("key convert c.key --form seed -o x", "seed")
        write("off", self.wattle("key public c.pub --format raw")[:-32] + bytes(32))
        self.refused("key show -s MLDSA65-ECDSA-P256-SHA512 off", "point on its curve")

    def test_x_wing(self):
        vector = json.loads((VECTORS / "hpke/x-wing.json").read_text())[0]
        self.wattle(f"keygen -s MLKEM768-X25519 -o x --seed {vector['seed']}")
        self.assertEqual(self.wattle("key public x.pub --format raw").hex(), vector["pk"])
        self.wattle(f"encap -p x.pub -o ct --secret sent --test-seed {vector['eseed']}")
        self.assertEqual((read("ct").hex(), read("sent").hex()), (vector["ct"], vector["ss"]))
        self.assertEqual(self.wattle("decap -k x.key ct --secret -").hex(), vector["ss"])


unittest.main()
