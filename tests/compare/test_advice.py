"""Advice follows the figures, and never overrides a scheme's standing."""

import re
import unittest

from made_up import CompareTest, document, rows, save, usual_rows


def without(*schemes):
    return [row for row in usual_rows() if row["scheme"] not in schemes]


class Advice(CompareTest):
    def advise(self, use, *words, results=None, **fields):
        text = self.compare(
            save("r.json", document(results, **fields)), "--for", use, *words
        ).stdout
        self.advice = " ".join(text.split("Recommended from")[1].split())
        return re.findall(rf"^{use} +(\S+)", text, re.M)

    def test_each_use(self):
        self.assertEqual(self.advise("ledger"), ["Falcon-512"])
        self.assertIn("If you need a standard today, take ML-DSA-44", self.advice)
        self.assertEqual(self.advise("firmware"), ["ML-DSA-44"])
        self.assertIn("Falcon-512 is 2.2 times as good", self.advice)
        self.assertIn("take LMS-SHA256-H10-W4, which is stateful", self.advice)
        self.assertEqual(self.advise("handshake"), ["ML-KEM-768", "ML-DSA-44"])
        self.assertIn("use it as the hybrid group X25519MLKEM768", self.advice)
        # 18 us of work, and 1,568 bytes at 100 Mbit/s.
        self.assertIn("143 us: 18.0 us of work", self.advice)
        self.assertEqual(self.advise("realtime"), ["ML-DSA-44"])
        self.assertIn("within 30.0 us and half within 10.0 us, from a pool", self.advice)

    def test_the_figures_decide(self):
        fast = without("LMS-SHA256-H10-W4") + rows("LMS-SHA256-H10-W4", 56, 2508, verify=20)
        self.assertEqual(self.advise("firmware", results=fast), ["LMS-SHA256-H10-W4"])
        brief = " ".join(self.compare("r.json").stdout.split())
        self.assertIn("It is stateful: a key signs 1,024 times", brief)
        self.assertIn("If the signer cannot keep state, take ML-DSA-44", brief)
        slow = without("Falcon-512") + rows("Falcon-512", 897, 666, verify=500)
        self.assertEqual(self.advise("ledger", results=slow), ["ML-DSA-44"])
        self.assertEqual(self.advise("ledger", "--bandwidth", "1", results=slow), ["Falcon-512"])

    def test_a_measured_block_replaces_the_estimate(self):
        block = {"layout": "compact", "transactions": 10, "block_bytes": 8000, "validate_ns": 1e7}
        self.advise("ledger", "-s", "Falcon-512", ledger=[{"scheme": "Falcon-512", **block}])
        self.assertIn("1,000 transactions a second, bound by validation", self.advice)

    def test_the_deployed_group_is_named_at_any_level(self):
        self.advise("handshake", "-s", "ML-KEM-512")
        self.assertIn("The deployed one is X25519MLKEM768", self.advice)
        self.advise(
            "handshake", results=rows("ML-KEM-1024", 1568, 1568, keygen=1, encap=1, decap=1)
        )
        self.assertIn("SecP384r1MLKEM1024", self.advice)

    def test_a_ledger_takes_no_hybrid(self):
        results = rows("MLDSA65-Ed25519-SHA512", 1984, 3373, verify=80)
        self.assertEqual(self.advise("ledger", results=results), ["none"])

    def test_a_pre_standard_scheme_must_be_twice_as_good(self):
        for sign, expected in ((5, "Falcon-512"), (5.01, "ML-DSA-44")):
            results = without("Falcon-512") + rows("Falcon-512", 897, 666, sign=sign)
            self.assertEqual(self.advise("realtime", results=results), [expected])

    def test_level(self):
        self.assertEqual(self.advise("ledger", "--level", "2"), ["ML-DSA-44"])
        self.assertEqual(self.advise("handshake", "--level", "3"), ["ML-KEM-768", "ML-DSA-65"])
        self.assertEqual(self.advise("handshake", "--level", "4"), ["none", "ML-DSA-87"])

    def test_never_broken_superseded_classical_or_unknown(self):
        results = [r for r in usual_rows() if r["scheme"].startswith(("Hawk", "Dil", "Ky", "Ed"))]
        results += rows("Newer-1", 1, 1, keygen=1, sign=1, verify=1)
        for row in results:
            row.update(standing="standard", level=5)
        for use in ("ledger", "firmware", "handshake", "realtime"):
            self.assertEqual(set(self.advise(use, results=results)), {"none"})
            self.advise(use)
            self.assertNotRegex(self.advice, "Hawk|Dilithium|Kyber")

    def test_peers_are_no_candidates(self):
        results = usual_rows() + rows("ML-DSA-65", 1952, 3309, "liboqs", sign=0.1)
        self.assertEqual(self.advise("realtime", results=results), ["ML-DSA-44"])


if __name__ == "__main__":
    unittest.main()
