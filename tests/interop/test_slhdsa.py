"""SLH-DSA keys and signatures, both ways with the openssl program (3.5 or later)."""

import hashlib
import os
import unittest

from harness import Case, read, write
from openssl_program import openssl

SETS = [
    f"SLH-DSA-{hash_}-{bits}{kind}"
    for hash_ in ("SHA2", "SHAKE")
    for bits in (128, 192, 256)
    for kind in "sf"
]


class SlhDsa(Case):
    def test_a_seed_gives_the_same_key_files(self):
        for scheme in SETS:
            seed = os.urandom(3 * int(scheme[-4:-1]) // 8).hex()
            self.wattle(f"keygen -s {scheme} -o w --seed {seed} --force")
            openssl(f"genpkey -algorithm {scheme} -pkeyopt hexseed:{seed} -out o.key")
            self.assertEqual(read("w.key"), read("o.key"))
            self.assertEqual(read("w.pub"), openssl("pkey -in o.key -pubout"))

    def test_they_verify_every_set(self):
        for scheme in SETS:
            self.wattle(f"keygen -s {scheme} -o w --force")
            self.wattle("sign -k w.key data")
            openssl("pkeyutl -verify -pubin -inkey w.pub -in data -sigfile data.sig")

    def test_we_verify_theirs(self):
        # OpenSSL takes seconds over each of the larger "s" sets.
        for scheme in (name for name in SETS if name.endswith(("f", "128s"))):
            openssl(f"genpkey -algorithm {scheme} -out o.key -outpubkey o.pub")
            openssl("pkeyutl -sign -inkey o.key -in data -out data.sig")
            self.wattle("verify -p o.pub data")
            self.wattle("verify -p o.pub - --signature data.sig", input=b"other", status=1)

    def assert_same_signature(self, ours, theirs):
        expected = openssl(f"pkeyutl -sign -inkey o.key -pkeyopt deterministic:1 {theirs}")
        line = f"sign -k o.key -o - --deterministic {ours}"
        self.assertEqual(self.wattle(f"{line} data"), expected)
        self.assertEqual(self.wattle(f"{line} -", input=read("data")), expected)

    def test_deterministic_signatures_of_files_and_pipes(self):
        write("data", os.urandom(1_500_001))
        # OpenSSL has no HashSLH-DSA, but signs its M' (FIPS 205, Algorithm 23) as given.
        digest = hashlib.shake_256(read("data")).digest(64)
        write("framed", b"\x01\x02fw" + bytes.fromhex("060960864801650304020c") + digest)
        for scheme in ("SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-256f", "SLH-DSA-SHAKE-128f"):
            openssl(f"genpkey -algorithm {scheme} -out o.key")
            self.assert_same_signature("", "-in data")
            self.assert_same_signature("--context fw", "-in data -pkeyopt context-string:fw")
            self.assert_same_signature(
                "--prehash SHAKE-256 --context fw", "-in framed -pkeyopt message-encoding:0"
            )


unittest.main()
