"""--against, with the real libcrypto that belongs to $WATTLE_OPENSSL."""

import os
import re
import subprocess
import sys
import unittest

from harness import KEM_OPERATIONS, SIGNER_OPERATIONS, BenchTest, rows_of

OPENSSL = os.environ.get("WATTLE_OPENSSL")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class OpenSSL(BenchTest):
    def test_every_operation(self):
        libcrypto = re.search(r"libcrypto\S* => (.+) \(", output_of("ldd", OPENSSL))[1]
        document = self.measure("-s ML-KEM-512 -s ML-DSA-44 --against", libcrypto)
        self.assertIn(f"OpenSSL {document['peers'][0]['version']} ", output_of(OPENSSL, "version"))
        for scheme, names in (("ML-KEM-512", KEM_OPERATIONS), ("ML-DSA-44", SIGNER_OPERATIONS)):
            self.assertEqual(
                [row["measured"] for row in rows_of(document, scheme, "openssl").values()],
                [name if name.endswith("-prepared") else name.split("-")[0] for name in names],
            )


if __name__ == "__main__":
    if not OPENSSL:
        print("no OpenSSL 3.5 or later (set WATTLE_OPENSSL)")
        sys.exit(1 if "WATTLE_REQUIRE_OPENSSL" in os.environ else 77)
    unittest.main()
