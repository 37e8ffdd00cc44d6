"""Keys, signatures and ciphertexts, both ways with the openssl program (3.5 or later)."""

import hashlib
import os
import unittest

from harness import Case, der_of, element, read, write
from openssl_program import openssl

SIGNERS = ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
KEMS = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")


def layout(scheme, name):
    return f"-provparam {scheme[:6].lower()}.output_formats={name}"


class Keys(Case):
    def test_every_form_is_byte_for_byte_the_same(self):
        for scheme in SIGNERS + KEMS:
            self.wattle(f"keygen -s {scheme} -o w --force")
            self.assertEqual(openssl("pkey -in w.key -pubout"), read("w.pub"))
            for form, name in (
                ("seed", "seed-only"),
                ("expanded", "priv-only"),
                ("both", "seed-priv"),
            ):
                for format_ in ("pem", "der"):
                    theirs = openssl(f"pkey -in w.key -outform {format_} {layout(scheme, name)}")
                    line = f"key convert w.key -o - --form {form} --format {format_}"
                    self.assertEqual(self.wattle(line), theirs)

    def test_every_layout_of_theirs_is_read(self):
        for scheme in SIGNERS + KEMS:
            for name in (
                "seed-priv",
                "seed-only",
                "priv-only",
                "oqskeypair",
                "bare-seed",
                "bare-priv",
            ):
                openssl(f"genpkey -algorithm {scheme} -out o.key {layout(scheme, name)}")
                self.assertEqual(self.wattle("key public o.key"), openssl("pkey -in o.key -pubout"))

    def test_encrypted_keys(self):
        write("pw", b"correct horse\n")
        self.wattle("keygen -s ML-DSA-65 -o e --passphrase-file pw")
        self.assertEqual(openssl("pkey -in e.key -passin file:pw -pubout"), read("e.pub"))
        self.assertRegex(
            openssl("asn1parse -in e.key"), rb"(?s)PBKDF2.*:0927C0.*SHA256.*aes-256-cbc"
        )
        for how in (
            "",
            "-scrypt",
            "-v2 aes128 -v2prf hmacWithSHA1 -outform der",
            "-v1 PBE-SHA1-3DES",
        ):
            openssl(f"pkcs8 -topk8 -in k.key -out o.key -passout file:pw {how}")
            self.assertEqual(self.wattle("key public o.key --passphrase-file pw"), read("k.pub"))
            self.refused("key public o.key --passphrase-file data", "wrong passphrase")

    def test_scrypt_at_exactly_the_memory_limit(self):
        # openssl pkcs8 stops just short of it, so the file is put together here.
        key = hashlib.scrypt(b"secret", salt=b"salt", n=2**14, r=16, p=1, maxmem=2**26, dklen=32)
        iv = bytes(range(16))
        write("plain", der_of(read("k.key")))
        sealed = openssl(f"enc -aes-256-cbc -in plain -K {key.hex()} -iv {iv.hex()}")

        def algorithm(oid, parameters):
            return element(0x30, element(6, bytes.fromhex(oid)), parameters)

        costs = [element(2, value) for value in (b"\x40\x00", b"\x10", b"\x01")]
        scrypt = algorithm("2b06010401da47040b", element(0x30, element(4, b"salt"), *costs))
        aes = algorithm("60864801650304012a", element(4, iv))
        pbes2 = algorithm("2a864886f70d01050d", element(0x30, scrypt, aes))
        write("e.key", element(0x30, pbes2, element(4, sealed)))
        line = "key public e.key --passphrase-env PW"
        self.assertEqual(self.wattle(line, env={"PW": "secret"}), read("k.pub"))
        self.refused(line, "wrong passphrase", env={"PW": "other"})

    def test_certificates_requests_and_chains(self):
        openssl(
            "req -config /dev/null -x509 -newkey ML-DSA-65 -noenc -keyout ca.key "
            "-subj /CN=ca -out ca"
        )
        openssl("req -config /dev/null -new -key s.key -subj /CN=leaf -out request")
        openssl("x509 -req -in request -CA ca -CAkey ca.key -text -out leaf")
        for contents in (
            read("request"),
            read("leaf") + read("ca"),
            read("ca") + read("leaf") + read("s.key"),
            openssl("x509 -in leaf -outform der"),
            openssl("x509 -in leaf -trustout -addtrust codeSigning") + read("ca"),
            openssl("x509 -in leaf -trustout -addtrust codeSigning -outform der"),
        ):
            self.assertEqual(self.wattle("key public -", input=contents), read("s.pub"))
        for der in (der_of(read("ca")), der_of(read("request"))):
            for tail in (b"\n", der):
                self.refused("key public -", "stray bytes", input=der + tail)
        openssl("pkcs12 -export -in leaf -inkey s.key -passout pass:secret -out archive")
        self.refused("sign -k archive data", "PKCS#12")
        self.refused("sign -k s.key data -o archive", "already exists")
        self.refused("sign -k leaf data", "found a certificate")
        self.refused("key convert leaf -o leaf --force", "lose the certificate")
        openssl("genpkey -algorithm EC -pkeyopt group:P-256 -out ec")
        self.refused("sign -k ec data", "1.2.840.10045.2.1")


class Operations(Case):
    def both_ways(self, ours, theirs, their_input="data"):
        common = f"pkeyutl -in {their_input} {theirs}"
        self.wattle(f"sign -k w.key data {ours}")
        openssl(f"{common} -verify -pubin -inkey w.pub -sigfile data.sig")
        openssl(f"{common} -sign -inkey w.key -out data.sig")
        self.wattle(f"verify -p w.pub data {ours}")
        self.assertEqual(
            self.wattle(f"sign -k w.key data -o - --deterministic {ours}"),
            openssl(f"{common} -sign -inkey w.key -pkeyopt deterministic:1"),
        )

    def test_signatures(self):
        write("data", os.urandom(200_000))
        for scheme in SIGNERS:
            self.wattle(f"keygen -s {scheme} -o w --force")
            self.both_ways("", "")
            self.both_ways("--context firmware", "-pkeyopt context-string:firmware")
            # OpenSSL has no HashML-DSA, but signs its M' (FIPS 204, algorithm 4) as given.
            sha512 = bytes.fromhex("0609608648016503040203") + hashlib.sha512(read("data")).digest()
            write("encoded", b"\x01\x02fw" + sha512)
            self.both_ways(
                "--prehash SHA2-512 --context fw", "-pkeyopt message-encoding:0", "encoded"
            )

    def test_slh_dsa_keys_and_signatures(self):
        for scheme in ("SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-192f"):
            self.wattle(f"keygen -s {scheme} -o w --force")
            self.assertEqual(openssl("pkey -in w.key"), read("w.key"))
            self.assertEqual(openssl("pkey -in w.key -pubout"), read("w.pub"))
            self.both_ways("--context firmware", "-pkeyopt context-string:firmware")

    def test_ciphertexts(self):
        for scheme in KEMS:
            self.wattle(f"keygen -s {scheme} -o w --force")
            self.wattle("encap -p w.pub -o ct --secret ours")
            openssl("pkeyutl -decap -inkey w.key -in ct -secret theirs")
            self.assertEqual(read("ours"), read("theirs"))
            openssl("pkeyutl -encap -pubin -inkey w.pub -out ct -secret theirs")
            self.assertEqual(self.wattle("decap -k w.key ct --secret -"), read("theirs"))


unittest.main()
