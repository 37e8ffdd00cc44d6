"""The examples of RFC 9802 and RFC 9909, and the vendors' SLH-DSA certificates."""

import unittest

from harness import Case, der_of, element, read, write
from published import VECTORS, records

CERTIFICATES = {
    "rfc9802-hss-xmss/hss_cert.pem": "HSS-SHA256-H5-W8",
    "rfc9802-hss-xmss/xmss_cert.pem": "XMSS-SHA2_10_256",
    "rfc9802-hss-xmss/xmssmt_cert.pem": "XMSSMT-SHA2_20/2_256",
    "xmss-old-oid/xmss_bouncycastle_sha256_10_root.pem": "XMSS-SHA2_10_256",
    "rfc9909-slh-dsa/id-slh-dsa-sha2-128s.pem": "SLH-DSA-SHA2-128s",
}


def take(der):
    """The first element whole, its contents, and what follows it."""
    extra = der[1] - 128 if der[1] > 128 else 0
    end = 2 + extra + (int.from_bytes(der[2 : 2 + extra], "big") if extra else der[1])
    return der[:end], der[2 + extra : end], der[end:]


class Published(Case):
    def check_self_signed(self, certificate):
        """Verifies a certificate with its own key, and returns that key in DER."""
        signed, _, rest = take(take(certificate)[1])
        write("data.sig", take(take(rest)[2])[1][1:])
        write("certificate", certificate)
        self.wattle("verify -p certificate", write("data", signed))
        self.wattle("verify -p certificate", write("data", signed + b"\0"), status=1)
        return self.wattle("key public certificate --format der")

    def test_example_certificates_verify_under_their_own_keys(self):
        for name, scheme in CERTIFICATES.items():
            path = VECTORS / "keys" / name
            self.assertEqual(self.show("", path)["scheme"], scheme)
            certificate = der_of(read(path))
            # The old OID is read, and RFC 9802's is written.
            self.assertEqual(self.check_self_signed(certificate) in certificate, "old" not in name)

    def test_the_slh_dsa_example_is_written_byte_for_byte(self):
        stem = VECTORS / "keys/rfc9909-slh-dsa/id-slh-dsa-sha2-128s"
        for command, ending in (("key convert -o -", "priv"), ("key public", "pub")):
            written = self.wattle(command, f"{stem}.priv.pem")
            self.assertEqual(der_of(written), der_of(read(f"{stem}.{ending}.pem")))

    def test_vendors_slh_dsa_certificates(self):
        found = [record for record in records("keys/vendors/*.txt", "SLH-") if "cert" in record]
        self.assertGreater(len(found), 5)
        for record in found:
            self.assertEqual(
                self.check_self_signed(bytes.fromhex(record["cert"])).hex(), record["spki"]
            )

    def test_older_wrappings_are_read_and_foreign_secrets_are_not(self):
        for name, old_oid in (("hss", None), ("xmssmt", "04007f000f01010e00")):
            spki = self.wattle(
                "key public --format der", VECTORS / f"keys/rfc9802-hss-xmss/{name}_cert.pem"
            )
            algorithm, _, bits = take(take(spki)[1])
            if old_oid:
                algorithm = element(0x30, element(6, bytes.fromhex(old_oid)))
            key = element(4, take(bits)[1][1:])
            older = element(0x30, algorithm, element(3, b"\0", key))
            self.assertEqual(self.wattle("key public - --format der", input=older), spki)
            secret = element(0x30, element(2, b"\0"), algorithm, key)
            self.refused("sign -k - data", "another program", input=secret)


unittest.main()
