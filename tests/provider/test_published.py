"""The published certificates, keys and CMS examples of the conformance data."""

import base64
import json
import os
import ssl
import unittest
from pathlib import Path

from programs import ALL, RECENT, Case, give_up

VECTORS = Path(os.environ.get("WATTLE_VECTORS", Path(__file__).parents[3] / "shared/vectors"))
VECTORS = VECTORS.absolute()
if not VECTORS.is_dir():
    assert not os.environ.get("WATTLE_REQUIRE_VECTORS"), f"no conformance data in {VECTORS}"
    give_up(f"no conformance data in {VECTORS}")
KEYS = VECTORS / "keys"
# Each OpenSSL reads many files here, so one old and one new will do.
ENDS = {min(ALL, key=lambda o: o.version), max(ALL, key=lambda o: o.version)}


def vendors_certificates():
    for path in sorted(KEYS.glob("vendors/*.txt")):
        for block in path.read_text().split("\n\n"):
            record = dict(line.split(" = ", 1) for line in block.splitlines() if " = " in line)
            if "cert" in record and "KEM" not in record["scheme"]:
                yield ssl.DER_cert_to_PEM_cert(bytes.fromhex(record["cert"]))


class Published(Case):
    def test_self_signed_certificates(self):
        files = [p for p in KEYS.glob("*/*.pem") if "ml-kem" not in p.parent.name]
        pems = [p.read_text() for p in files if "BEGIN CERTIFICATE" in p.read_text()]
        pems += vendors_certificates()
        self.assertGreater(len(pems), 40)
        self.assert_verify(pems)

    def test_composite_certificates(self):
        tests = json.loads((VECTORS / "composite/signatures.json").read_text())["tests"]
        self.assertEqual(len(tests), 21)
        self.assert_verify([ssl.DER_cert_to_PEM_cert(base64.b64decode(t["x5c"])) for t in tests])

    def assert_verify(self, pems):
        """They take turns on the OpenSSLs, since each needs a process and a root of its own."""
        for number, pem in enumerate(pems):
            openssl = ALL[number % len(ALL)]
            Path("crt").write_text(pem)
            openssl.ours("verify -no_check_time -check_ss_sig -CAfile crt crt")
            self.assertEqual([work.split()[0] for work in openssl.work], ["verify"])

    def test_x_wing(self):
        # PKCS#8 around a seed of 32 bytes.
        head = bytes.fromhex("3034020100300d060b2b0601040183e62d81c87a0420")
        for openssl in self.each(RECENT[:1]):
            for test in json.loads((VECTORS / "hpke/x-wing.json").read_text()):
                Path("key").write_bytes(head + bytes.fromhex(test["sk"]))
                Path("ct").write_bytes(bytes.fromhex(test["ct"]))
                openssl.ours("pkeyutl -decap -inkey key -in ct -secret ss", "decap MLKEM768-X25519")
                self.assertEqual(Path("ss").read_bytes().hex(), test["ss"])

    def test_ml_kem_certificates(self):
        for openssl in self.each(ENDS):
            for kem, issuer in ("512", "44"), ("768", "65"), ("1024", "87"):
                openssl.ours(
                    f"verify -no_check_time -CAfile {KEYS}/rfc9881-ml-dsa/ML-DSA-{issuer}.crt.pem "
                    f"{KEYS}/lamps-ml-kem/ML-KEM-{kem}.crt.pem",
                    did=f"verify ML-DSA-{issuer}",
                )

    def test_cms(self):
        for openssl in self.each():
            for level in "44", "65", "87":
                certificate = f"{KEYS}/rfc9881-ml-dsa/ML-DSA-{level}.crt.pem"
                output = openssl.ours(
                    f"cms -verify -noverify -certfile {certificate} -inform PEM "
                    f"-in {KEYS.parent}/cms/mldsa{level}.pem",
                    did=f"verify ML-DSA-{level}",
                )
                self.assertIn(f"ML-DSA-{level} signed-data example", output)

    def test_secret_keys(self):
        secrets = sorted(KEYS.glob("*/*ML-*.priv.pem"))
        self.assertEqual(len(secrets), 25)
        for openssl in self.each(ENDS):
            for path in secrets:
                line = f"pkey -in {path} -pubout"
                if path.name.startswith("bad-"):
                    # OpenSSL 3.0 drops the cause, unless the provider opens the file itself.
                    line = line if openssl.is_recent else line.replace("-in ", "-in wattle:")
                    self.assertRegex(
                        openssl.ours(line, status=None),
                        ":wattle:.*(disagree|do not belong together|not that of its public key)",
                    )
                else:
                    public = path.with_name(path.name.rsplit("-", 1)[0] + ".pub.pem")
                    self.assertEqual(openssl.ours(line).split(), public.read_text().split())


if __name__ == "__main__":
    unittest.main()
