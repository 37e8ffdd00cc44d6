"""`wattle ledger bench`: its sizes against the published study's, and its report."""

import unittest

from ledgers import LedgerCase

# A block of 1,000 transactions with both keys, in Jain, arXiv 2601.17785.
PUBLISHED_BYTES = {
    "ML-DSA-44": 5.1e6,
    "ML-DSA-87": 9.9e6,
    "Falcon-512": 2.5e6,
    "Falcon-1024": 4.9e6,
    "Hawk-512": 2.65e6,
}
# From the specifications: a public key's bytes and a signature's.
SIZES = {
    "ML-DSA-65": (1952, 3309),
    "Hawk-1024": (2440, 1221),
    "HAETAE-2": (992, 1474),
    "HAETAE-3": (1472, 2349),
    "HAETAE-5": (2080, 2948),
}
FIELDS = """scheme layout standing key_generations transactions validations senders threads
public_key_bytes secret_key_bytes signature_bytes transaction_bytes block_bytes keygen_ns sign_ns
verify_ns refuse_ns validate_ns validate_cached_ns refuse_block_ns cached_keys notes"""
HEADER_BYTES = 118


class Study(LedgerCase):
    def test_sizes(self):
        expected = {name: 1000 * (2 * key + signature) for name, (key, signature) in SIZES.items()}
        expected.update(PUBLISHED_BYTES)
        few = "--key-generations 1 --senders 2 --validations 1 --transactions 20"
        rows = {(row["scheme"], row["layout"]): row for row in self.json(f"bench {few}")["results"]}
        self.assertEqual({scheme for scheme, _ in rows}, set(expected) & self.schemes())
        for scheme in set(expected) & self.schemes():
            full, compact = (
                HEADER_BYTES + 50 * (rows[scheme, layout]["block_bytes"] - HEADER_BYTES)
                for layout in ("full-keys", "compact")
            )
            if not scheme.startswith("HAETAE"):
                self.assertAlmostEqual(full / expected[scheme], 1, delta=0.03, msg=scheme)
            self.assertLessEqual(compact / full, 0.55, scheme)
            self.assertEqual(full - compact, 2000 * rows[scheme, "compact"]["public_key_bytes"])

    def test_the_report(self):
        report = self.json("bench -s ML-DSA-44 --layout full-keys --validations 1 --threads 2")
        self.assertEqual(list(report.items())[0], ("format_version", 1))
        self.assertEqual(report["format"], "wattle-ledger-bench")
        (row,) = report["results"]
        self.assertEqual(list(row), FIELDS.split())
        counts = "transactions senders cached_keys threads validations block_bytes notes"
        self.assertEqual([row[n] for n in counts.split()], [1000, 1000, 1000, 2, 1, 5163118, []])
        self.assertTrue(all(row[name] > 0 for name in row if name.endswith("_ns")))

    def test_cuts_are_noted(self):
        line = "bench -s LMS-SHA256-H5-W1 --senders 2 --key-generations 3 --validations 1"
        shown = self.ledger(line).decode()
        self.assertIn("64 transactions from 2 distinct senders, on 1 thread", shown)
        self.assertEqual(shown.count("note: transactions were cut to 64 of 1000"), 1)
        self.ledger("bench -s ML-KEM-512", status=2, says=["does not sign"])
        self.ledger("bench --transactions 5 --senders 6", status=2, says=["from 1 to 5"])


if __name__ == "__main__":
    unittest.main()
