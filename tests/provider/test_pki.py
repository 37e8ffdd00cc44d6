"""Certificates and CMS, with stateful keys and with stock OpenSSL."""

import json
import os
import shutil
import unittest
from pathlib import Path

from programs import RECENT, Case, certify, wattle

ROOT = "req -x509 -new -key wattle:root.key -subj /CN=root -out root.crt"
ISSUE = (
    "req -x509 -newkey ML-DSA-65 -noenc -keyout leaf.key -subj /CN=leaf -out leaf.crt "
    "-CA root.crt -CAkey wattle:root.key -addext basicConstraints=CA:FALSE"
)
SIGN = "pkeyutl -sign -rawin -inkey wattle:root.key -in message -out sig"
CMS_SIGN = "cms -sign -binary -nodetach -md sha512 -in message -outform DER -out signed"
CMS_VERIFY = "cms -verify -binary -inform DER -in signed -out opened"


def leaves_used():
    return int(json.loads(wattle("key show root.key --json"))["next_leaf"])


class Stateful(Case):
    def test_a_root_takes_one_leaf_for_each_certificate(self):
        for scheme, name in (
            ("LMS-SHA256-H5-W4", "HSS"),
            ("HSS-SHA256-H5-W4/H5-W4", "HSS"),
            ("XMSSMT-SHA2_20/4_256", "XMSSMT"),
        ):
            wattle(f"keygen -s {scheme} -o root --force")
            for before, openssl in enumerate(self.each()):
                openssl.ours(ROOT, did=f"sign {name}")
                self.assertEqual(leaves_used(), 2 * before + 1)
                openssl.ours(ISSUE, did=[f"sign {name}", "keygen ML-DSA-65"])
                self.assertEqual(leaves_used(), 2 * before + 2)
                openssl.ours("verify -check_ss_sig -CAfile root.crt leaf.crt", did=f"verify {name}")
                self.assertIn(
                    Path("root.pub").read_text(), openssl.ours("x509 -in root.crt -pubkey")
                )

    def test_cms_with_hss(self):
        wattle("keygen -s HSS-SHA256-H5-W4/H5-W4 -o root")
        for openssl in self.each(RECENT):
            openssl.ours(ROOT)
            before = leaves_used()
            openssl.ours(f"{CMS_SIGN} -signer root.crt -inkey wattle:root.key", did="sign HSS")
            self.assertEqual(leaves_used(), before + 1)
            for verifier in self.each():
                verifier.ours(f"{CMS_VERIFY} -CAfile root.crt", did="verify HSS")
                self.assertEqual(Path("opened").read_bytes(), Path("message").read_bytes())

    def test_signatures_pass_between_the_provider_and_the_command_line(self):
        wattle("keygen -s LMS-SHA256-H5-W4 -o root")
        wattle("sign -k root.key -s HSS message -o theirs")
        for openssl in self.each():
            openssl.ours(SIGN, did="sign HSS")
            wattle("verify -p root.pub message --signature sig")
            for key in "root.pub", "wattle:root.key":
                line = f"pkeyutl -verify -rawin -pubin -inkey {key} -in message -sigfile theirs"
                openssl.ours(line, did="verify HSS")

    def test_a_sealed_key(self):
        Path("phrase").write_text("correct horse\n")
        wattle("keygen -s LMS-SHA256-H5-W4 -o root --encrypt --passphrase-file phrase")
        for before, openssl in enumerate(self.each()):
            openssl.refuses(f"{SIGN} -passin pass:wrong", "passphrase")
            openssl.ours(f"{SIGN} -passin file:phrase", did="sign HSS")
            self.assertEqual(leaves_used(), before + 1)

    def test_the_store_keeps_its_guarantees(self):
        for openssl in self.each():
            wattle("keygen -s LMS-SHA256-H5-W4 -o root --force")
            openssl.refuses("pkey -in wattle:root.key -out copy", "stays in its file")
            self.assertEqual(Path("copy").read_bytes(), b"")
            openssl.refuses("genpkey -algorithm LMS", "wattle keygen")

            shutil.copy("root.key", "backup")
            openssl.ours(SIGN)
            first = Path("sig").read_bytes()[4:8]
            os.replace("backup", "root.key")
            self.assertIn("restored or copied", openssl.ours(SIGN))
            self.assertGreater(Path("sig").read_bytes()[4:8], first)

            wattle("key split root.key --count 29 -o share.key")
            openssl.ours(SIGN)
            openssl.refuses(SIGN, "too few signatures left")
            os.remove("share.key")

            wattle("keygen -s LMS-SHA256-H5-W4 -o root --force")
            shutil.rmtree("state")
            openssl.refuses(SIGN, "wattle key adopt")
            wattle("key adopt root.key --only-copy")
            openssl.ours(SIGN, did="sign HSS")
            self.assertIn("through OpenSSL", wattle("key log root.key"))


class BeyondStockOpenSSL(Case):
    def test_composites_and_prehash_forms_issue_certificates(self):
        for scheme in (
            "MLDSA65-ECDSA-P256-SHA512",
            "HASH-ML-DSA-65-WITH-SHA512",
            "SLH-DSA-SHAKE-128f-WITH-SHAKE128",
        ):
            for openssl in self.each():
                certify(openssl.ours, scheme)
                self.assertEqual(openssl.work[f"sign {scheme}"], 1)
                openssl.ours("verify -CAfile server-root.crt server.crt", did=f"verify {scheme}")
                line = "pkeyutl -sign -rawin -inkey wattle:server.key -in message -out message.sig"
                openssl.ours(line, did=f"sign {scheme}")
                wattle("verify -p server.crt message")
            for openssl in self.each(RECENT[:1]):
                openssl.ours(f"{CMS_SIGN} -signer server.crt -inkey server.key")
                openssl.ours(f"{CMS_VERIFY} -CAfile server-root.crt", did=f"verify {scheme}")

    def test_a_prehash_key_signs_the_hash(self):
        scheme = "HASH-ML-DSA-44-WITH-SHA512"
        for openssl in self.each():
            for name, kind in ("hashed", scheme), ("pure", "ML-DSA-44"):
                openssl.ours(f"genpkey -algorithm {kind} -pkeyopt hexseed:{'07' * 32} -out {name}")
            openssl.ours("pkeyutl -sign -rawin -inkey hashed -in message -out message.sig")
            wattle("verify -p pure message --prehash SHA2-512")
            wattle("verify -p pure message", status=1)


class WithStockOpenSSL(Case):
    def test_certificates_and_cms_both_ways(self):
        for openssl in self.each(RECENT):
            for scheme in "ML-DSA-65", "SLH-DSA-SHA2-128f":
                sign = f"{CMS_SIGN} -signer server.crt -inkey server.key"
                verify = f"{CMS_VERIFY} -CAfile server-root.crt"
                certify(openssl.ours, scheme)
                openssl.ours(sign, did=f"sign {scheme}")
                openssl.stock(verify)
                certify(openssl.stock, scheme)
                openssl.stock(sign)
                for verifier in self.each():
                    verifier.ours(verify)
                    self.assertEqual(verifier.work, {f"verify {scheme}": 2})
                signed = Path("signed").read_bytes()
                Path("signed").write_bytes(signed[:-1] + bytes([signed[-1] ^ 1]))
                openssl.refuses(verify, "verification failure")

    def test_cms_never_signs_a_digest_as_if_it_were_the_content(self):
        for openssl in self.each(RECENT):
            certify(openssl.stock, "ML-DSA-44")
            sign = f"{CMS_SIGN} -noattr -signer server.crt -inkey server.key"
            sign = sign.replace("-nodetach", "")
            if openssl.version < (4, 0):
                openssl.ours(sign, status=None)
            else:
                openssl.ours(sign, did="sign ML-DSA-44")
                openssl.stock(f"{CMS_VERIFY} -CAfile server-root.crt -content message")

    def test_cms_encryption_both_ways(self):
        for openssl in self.each([o for o in RECENT if o.version >= (3, 6)]):
            certify(openssl.stock, "ML-DSA-44")
            openssl.stock("genpkey -algorithm ML-KEM-768 -out kem.key -outpubkey kem.pub")
            openssl.stock(
                "x509 -new -subj /CN=kem -force_pubkey kem.pub -out kem.crt "
                "-CA server-root.crt -CAkey server-root.key"
            )
            encrypt = "cms -encrypt -binary -aes256 -in message -out sealed kem.crt"
            decrypt = "cms -decrypt -binary -in sealed -inkey kem.key -recip kem.crt"
            openssl.ours(encrypt, did="encap ML-KEM-768")
            self.assertEqual(openssl.stock(decrypt), Path("message").read_text())
            openssl.stock(encrypt)
            self.assertEqual(openssl.ours(decrypt, "decap ML-KEM-768"), Path("message").read_text())


if __name__ == "__main__":
    unittest.main()
