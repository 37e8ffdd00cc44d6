"""Public known answers, as far as they need no chosen randomness."""

import os
import re
import unittest
from pathlib import Path

import wattle
from support import ROOT

VECTORS = Path(os.environ.get("WATTLE_VECTORS", ROOT.parent / "shared/vectors"))


class Record(dict):
    def __getattr__(self, name):
        return bytes.fromhex(self[name])

    def options(self):
        return {"context": self.ctx, "prehash": self.get("hash")} if "ctx" in self else {}


@unittest.skipUnless(VECTORS.is_dir(), f"there is no conformance data in {VECTORS}")
class Vectors(unittest.TestCase):
    def records(self, *patterns):
        for pattern in patterns:
            texts = [t for path in VECTORS.glob(pattern) for t in path.read_text().split("\n\n")]
            found = [Record(re.findall(r"^(\w+) = ?(.*)$", text, re.M)) for text in texts]
            found = [r for r in found if "scheme" in r and r.get("mode") != "internal"]
            self.assertTrue(found, pattern)
            yield from found

    def test_keys_from_seeds(self):
        for r in self.records("ml-kem/keygen.txt", "ml-dsa/keygen.txt"):
            key = wattle.from_seed_bytes(r["scheme"], r.seed if "seed" in r else r.d + r.z)
            self.assertEqual(key.public_key().public_bytes_raw(), r.pk)
            self.assertEqual(key.private_bytes_expanded(), r.sk)

    def test_decapsulation(self):
        for r in self.records("ml-kem/decaps.txt", "kyber-r3/kat.txt"):
            self.assertEqual(wattle.from_expanded_bytes(r["scheme"], r.sk).decapsulate(r.ct), r.ss)

    def test_deterministic_signatures(self):
        records = [r for r in self.records("ml-dsa/siggen.txt") if r["variant"] == "deterministic"]
        self.assertEqual({r["mode"] for r in records}, {"pure", "prehash", "mu"})
        for r in records:
            if "sk" in r:
                key = wattle.from_expanded_bytes(r["scheme"], r.sk)
            else:
                key = wattle.from_seed_bytes(r["scheme"], r.seed)
            if r["mode"] == "mu":
                signature = key.sign_mu(r.mu, deterministic=True)
            else:
                signature = key.sign(r.msg, deterministic=True, allow_broken=True, **r.options())
            self.assertEqual(signature, r.sig)

    def test_verdicts(self):
        files = ("ml-dsa/sigver.txt", "slh-dsa/sigver.txt", "lms/*sigver.txt", "xmss/sigver.txt")
        kats = ("falcon/kat.txt", "hawk/kat.txt", "haetae/kat*.txt", "dilithium-r3/kat.txt")
        for r in self.records(*files, *kats):
            verdict = "valid"
            try:
                public = wattle.from_public_bytes(r["scheme"], r.pk)
                if r.get("mode") == "mu":
                    public.verify_mu(r.sig, r.mu)
                else:
                    public.verify(r.sig, r.msg, **r.options())
            except (wattle.InvalidSignature, wattle.InvalidKey):
                verdict = "invalid"
            self.assertEqual(verdict, r.get("result", "valid"), r.get("id"))
