"""Signatures as other libraries make them: under a pre-hash OID, or in a layout of their own."""

import base64
import unittest

from harness import SIGNER, Case, der_of, element, pem_of, read, write

NIST = bytes.fromhex("6086480165030403")


class Prehash(Case):
    def test_a_prehash_key_implies_its_hash(self):
        for scheme, arc, digest in (
            (SIGNER, 32, "SHA2-512"),
            ("SLH-DSA-SHA2-128f", 36, "SHA2-256"),
        ):
            self.wattle(f"keygen -s {scheme} -o p --force")
            for kind in ("key", "pub"):
                der = der_of(read(f"p.{kind}"))
                write(f"h.{kind}", der.replace(NIST + bytes([arc - 15]), NIST + bytes([arc])))
            self.assertEqual(self.show("h.pub")["prehash"], digest)
            self.assertEqual(self.wattle("key public h.key --format der"), read("h.pub"))
            self.wattle("sign -k h.key data --force")
            self.wattle("verify -p h.pub data")
            self.wattle(f"verify -p p.pub data --prehash {digest}")
            self.wattle("verify -p p.pub data", status=1)
            self.refused("verify -p h.pub data --prehash SHA3-512")
            self.wattle("key public h.pub --format hex", says=[f"--prehash {digest}"])
            self.refused("key public h.pub --format jwk")


class Layouts(Case):
    def assert_named(self, key, signature, phrase):
        write("data.sig", signature)
        self.wattle(f"verify -p {key} data", status=1, says=[phrase])
        self.assertNotIn("damaged", self.message)

    def test_falcon(self):
        self.wattle("keygen -s Falcon-512 -o f")
        self.wattle("sign -k f.key data")
        salt, s2 = read("data.sig")[1:41], read("data.sig")[41:]
        signed = (1 + len(s2)).to_bytes(2, "big") + salt + read("data") + b"\x29" + s2
        self.assert_named("f.pub", b"\x39" + salt + b"\x29" + s2, "Bouncy Castle")
        self.assert_named("f.pub", signed, "signed-message")
        self.assert_named("f.pub", signed.hex().encode(), "signed-message")
        self.assert_named("f.pub", b"\x59" + salt + bytes(768), "fixed-width")

    def test_any_scheme(self):
        self.wattle("sign -k s.key data")
        good = read("data.sig")
        self.assert_named("s.pub", good + read("data"), "signed-message")
        self.assert_named("s.pub", element(3, b"\0", good), "DER string")
        self.assert_named(
            "s.pub", b"eyJhbGciOiIifQ.e30." + base64.urlsafe_b64encode(good), "JSON Web"
        )
        self.assert_named("s.pub", b"untrusted comment: signature\nRUQ=\n", "minisign")
        self.assert_named("s.pub", pem_of(b"SSH SIGNATURE", b"SSHSIG" + bytes(99)), "OpenSSH")
        self.assert_named("s.pub", b"\x88\x75\x04" + bytes(116), "OpenPGP")
        self.wattle("keygen -s ML-DSA-65 -o m")
        self.assert_named("m.pub", b"\xee" * 3293, "Dilithium3")


if __name__ == "__main__":
    unittest.main()
