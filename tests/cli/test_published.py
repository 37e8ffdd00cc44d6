"""The published certificates, inconsistent keys and encapsulations, through the program."""

import json
import unittest

from harness import Case, read, write
from published import VECTORS, records


class Published(Case):
    def test_certificates_lend_their_keys(self):
        examples = list(VECTORS.glob("keys/*/ML-*.crt.pem"))
        self.assertEqual(len(examples), 6)
        for path in examples:
            self.assertEqual(
                self.wattle("key public", path), read(str(path).replace(".crt", ".pub"))
            )
        vendors = [record for record in records("keys/vendors/*.txt") if "cert" in record]
        self.assertGreater(len(vendors), 30)
        for record in vendors:
            der = self.wattle("key public - --format der", input=bytes.fromhex(record["cert"]))
            self.assertEqual(der.hex(), record["spki"])

    def test_json_web_keys(self):
        examples = list(VECTORS.glob("jose/*.json"))
        self.assertEqual(len(examples), 3)
        for path in examples:
            example = json.loads(read(path))
            written = self.wattle("key convert -o - --format jwk", path)
            self.assertEqual(json.loads(written), example["jwk"])
            write("signed", bytes.fromhex(example["raw_to_be_signed"]))
            write("signed.sig", example["jws"].rpartition(".")[2].encode())
            self.wattle("verify signed -p", path)

    def test_falcon_certificates_verify_themselves(self):
        vendors = records("keys/vendors/*.txt", "Falcon")
        self.assertEqual(len(vendors), 4)
        for record in vendors:
            certificate = bytes.fromhex(record["cert"])
            der = self.wattle("key public - --format der", input=certificate)
            self.assertEqual(der.hex(), record["spki"])
            # The signed part, a short algorithm, then a BIT STRING. Long lengths take two bytes.
            end = 8 + int.from_bytes(certificate[6:8], "big")
            write("signed", certificate[4:end])
            write("signed.sig", certificate[end + 2 + certificate[end + 1] + 5 :])
            self.wattle("verify -p - signed", input=certificate)

    def test_each_inconsistent_key_is_told_apart(self):
        causes = {
            "seed and the expanded key disagree": ("DSA-44-1", "KEM-512-1", "KEM-512-4"),
            "hash stored in the secret key": ("DSA-44-2", "KEM-512-3"),
            "do not belong together": ("DSA-44-3", "KEM-512-2"),
        }
        for cause, names in causes.items():
            for name in names:
                (path,) = VECTORS.glob(f"keys/*/bad-ML-{name}.priv.pem")
                self.wattle("key show", path, status=2, says=[cause, f"ML-{name[:-2]} key"])

    def test_a_test_seed_reproduces_nist_records(self):
        last_of_each = {record["scheme"]: record for record in records("ml-kem/encaps.txt")}
        self.assertEqual(len(last_of_each), 3)
        for scheme, record in last_of_each.items():
            write("pk", record["pk"].encode())
            self.wattle(f"encap -s {scheme} -p pk -o ct --secret ss --test-seed {record['m']}")
            self.assertEqual((read("ct").hex(), read("ss").hex()), (record["ct"], record["ss"]))


unittest.main()
