"""Hawk is broken: it makes nothing without leave, warns when it verifies, and is never advised."""

import json
import unittest

from harness import Case, der_of, element, read, write

# The name, the last arc of the OID, and the bytes of the seed and of a signature.
SETS = (("Hawk-512", 2, 24, 555), ("Hawk-1024", 3, 40, 1221))
WARNING = "is broken: even a valid signature may be a forgery"


class Hawk(Case):
    def test_it_is_listed_as_broken(self):
        rows = json.loads(self.wattle("list --json"))
        broken = [row["name"] for row in rows if row["standing"] == "broken"]
        self.assertEqual(broken, [name for name, *_ in SETS])
        self.assertRegex(self.wattle("list"), rb"Hawk-512 .* broken")

    def test_keys_and_signatures_need_leave(self):
        for name, _, seed_size, signature_size in SETS:
            for seed in ("", "--seed " + "00" * seed_size):
                line = f"keygen -s {name} -o h --force {seed}"
                self.refused(line, f"{name} is broken", "--allow-broken")
                self.wattle(f"{line} --allow-broken")
            self.assertEqual(self.show("h.pub")["standing"], "broken")
            write("raw", self.wattle("key convert h.key -o - --format raw"))
            for key in ("h.key", f"raw -s {name}"):
                self.refused(f"sign -k {key} data", f"{name} is broken", "--allow-broken")
                self.wattle(f"sign -k {key} data --allow-broken")
                self.assertEqual(len(read("data.sig")), signature_size)
                self.wattle("verify -p h.pub data --quiet", says=[WARNING])

    def test_the_warning_leaves_the_verdict_alone(self):
        # This seed's public key ends in padding. A few keys fill their last byte.
        self.wattle(f"keygen -s Hawk-512 -o h --allow-broken --seed {'00' * 24}")
        self.wattle("sign -k h.key data --allow-broken")
        self.assertEqual(self.wattle("verify -p h.key data", says=[WARNING]), b"data: OK\n")
        write("data", b"changed")
        self.wattle("verify -p h.pub data", status=1, says=[WARNING])
        raw = self.wattle("key public h.pub --format raw")
        write("raw", raw[:-1] + bytes([raw[-1] | 0x80]))
        self.refused("verify -s Hawk-512 -p raw data", "out of range")

    def test_other_schemes_take_the_option_and_give_no_warning(self):
        self.wattle("sign -k s.key data --allow-broken")
        self.wattle("verify -p s.pub data")
        self.assertEqual(self.message, "")

    def test_options_that_it_lacks(self):
        self.wattle("keygen -s Hawk-512 -o h --allow-broken")
        for option in ("--context", "--prehash"):
            self.refused(f"sign -k h.key data --allow-broken {option} SHA2-256", option, "Hawk-512")

    def test_only_its_own_name_leads_to_it(self):
        self.refused("keygen -s Hawk-256 -o x", "did you mean Hawk-512?")
        for typed in ("falk-512", "Mask-512", "1024"):
            self.refused(f"keygen -s {typed} -o x", "unknown scheme")
            self.assertNotIn("Hawk", self.message)

    def test_key_files_are_bouncy_castles(self):
        for name, arc, *_ in SETS:
            self.wattle(f"keygen -s {name} -o h --force --allow-broken")
            secret = self.wattle("key convert h.key -o - --format raw")
            public = self.wattle("key public h.key --format raw")
            algorithm = element(
                0x30, element(6, bytes.fromhex("2b0601040181b01a020f"), bytes([arc]))
            )
            self.assertEqual(
                der_of(read("h.key")),
                element(0x30, element(2, b"\0"), algorithm, element(4, element(4, secret))),
            )
            self.assertEqual(
                der_of(read("h.pub")),
                element(0x30, algorithm, element(3, b"\0", element(4, public))),
            )
            self.assertEqual(self.wattle("key public h.key"), read("h.pub"))


unittest.main()
