"""Every scheme of the registry, with each ability that it states."""

import hashlib
import io
import re

import wattle
from support import Case

# Up to seconds each, in code that their siblings reach too.
SLOW = re.compile(r"SLH-DSA.*(192|256|SHAKE-128)s|RSA(3072|4096)")
SMALL_TREES = re.compile(r"LMS.*-H5-|HSS-SHA256-H10-W4/H10-W4$|XMSS-SHA2_10_256|XMSSMT-SHA2_20/4_")


class Schemes(Case):
    def test_names(self):
        self.assertEqual(wattle.describe("mldsa65").name, "ML-DSA-65")
        self.assertEqual(wattle.describe("ML-DSA-65").signature_size, 3309)
        self.assertEqual(wattle.describe("ML-KEM-768").ciphertext_size, 1088)
        self.refused(wattle.UnsupportedAlgorithm, "RSA: there is no such", wattle.generate, "RSA")
        self.refused(wattle.UnsupportedAlgorithm, "allow_broken", wattle.generate, "Hawk-512")

    def test_each(self):
        tried = set()
        for scheme in map(wattle.describe, wattle.schemes()):
            if SLOW.search(scheme.name) or (scheme.stateful and not SMALL_TREES.match(scheme.name)):
                continue
            with self.subTest(scheme.name):
                path = scheme.name.replace("/", "_")
                public = wattle.generate(scheme.name, path, allow_broken=True).public_key()
                key = wattle.load(path)
                self.assertEqual(key.scheme, scheme.name)
                self.assertEqual(wattle.load(public.public_bytes()), public)
                raw = public.public_bytes_raw()
                self.assertEqual(wattle.from_public_bytes(scheme.name, raw), public)
                (self.signs if scheme.signs else self.encapsulates)(scheme, key, public)
                tried.add(scheme.family)
        self.assertEqual(tried, {wattle.describe(name).family for name in wattle.schemes()})

    def encapsulates(self, scheme, key, public):
        for _ in range(10):  # before and after the keys prepare themselves
            secret, ciphertext = public.encapsulate()
            self.assertEqual(len(secret), scheme.shared_secret_size)
            self.assertEqual(key.decapsulate(ciphertext), secret)
        self.assertNotEqual(key.decapsulate(bytes([ciphertext[0] ^ 1]) + ciphertext[1:]), secret)
        self.refused(wattle.UnsupportedAlgorithm, "operation", key.sign, b"")

    def signs(self, scheme, key, public):
        def sign(data, **options):
            return key.sign(data, allow_broken=True, **options)

        signature = sign(io.BytesIO(b"data"))
        public.verify(signature, b"data")
        public.prepare().verify(signature, io.BytesIO(b"data"))
        self.refused(wattle.InvalidSignature, "not valid", public.verify, signature, b"date")
        self.refused(wattle.UnsupportedAlgorithm, "operation", public.encapsulate)

        options = {}
        for has, option, value, words in (
            (scheme.has_context, "context", b"use", "no context"),
            (scheme.has_prehash, "prehash", "SHA2-512", "no pre-hash"),
        ):
            if has:
                options[option] = value
            else:
                self.refused(wattle.UnsupportedAlgorithm, words, sign, b"", **{option: value})
        signature = sign(b"data", **options)
        public.verify(signature, b"data", **options)
        for option in options:
            with self.assertRaises(wattle.InvalidSignature):
                public.verify(signature, b"data", **{**options, option: None})
        if scheme.has_prehash:
            public.verify(signature, hashlib.sha512(b"data").digest(), prehashed=True, **options)
        if scheme.has_mu:
            mu = public.compute_mu(b"data", **options)
            public.verify_mu(signature, mu)
            public.verify(key.sign_mu(mu), b"data", **options)
        if scheme.has_pool:
            with wattle.Pool(key, 4 if scheme.stateful else 512, fallback=False) as pool:
                pool.fill()
                public.verify(pool.sign(b"data", **options), b"data", **options)
