"""The openssl program (3.5 or later) verifies ML-DSA signatures that came from a pool."""

import base64
import unittest

from harness import Case, write
from openssl_program import openssl


class Pooled(Case):
    def test_every_set(self):
        messages = [b"order %d" % number + b"." * number**3 for number in range(8)]
        for scheme in ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87"):
            self.wattle(f"keygen -s {scheme} -o s --force")
            for ours, theirs in (("", ""), ("--context desk", "-pkeyopt context-string:desk")):
                signatures = self.wattle(
                    f"sign -k s.key --lines --pool 300 --stats {ours}",
                    input=b"\n".join(messages),
                    says=["lines signed: 8; from the pool: 8;"],
                )
                line = f"pkeyutl -verify -pubin -inkey s.pub -rawin -in m -sigfile m.sig {theirs}"
                for message, signature in zip(messages, signatures.split(), strict=True):
                    write("m", message)
                    write("m.sig", base64.b64decode(signature))
                    self.assertIn(b"Verified Successfully", openssl(line))
                write("m", messages[0])
                self.assertRaises(AssertionError, openssl, line)


if __name__ == "__main__":
    unittest.main()
