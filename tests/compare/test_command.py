"""Measuring, saving, reading again, and refusing."""

import json
import os
import unittest
from pathlib import Path

from fields import lost_fields
from made_up import CompareTest, cluster_document, document, rows, save


class Measuring(CompareTest):
    def test_a_run_is_saved_and_shown_again(self):
        run = self.compare("--quick", "-s", "ML-DSA-44", "-s", "ML-KEM-512", "--json")
        saved = json.loads(run.stdout)
        self.assertEqual(lost_fields(saved, "compare"), set())
        measured = {(row["scheme"], row["operation"]) for row in saved["results"]}
        for scheme in ("ML-DSA-44", "Ed25519", "ECDSA-secp256k1"):
            self.assertLessEqual(
                {(scheme, step) for step in ("keygen", "sign", "verify")}, measured
            )
        self.assertLessEqual({("ML-KEM-512", "decap"), ("ML-DSA-44", "sign-online")}, measured)
        self.assertEqual("portable" in saved, saved["backend"] != "portable")
        footprint = saved["footprints"][0]
        self.assertEqual(footprint["mean_signature_bytes"], 2420)
        # A prepared key holds the matrix: 16 polynomials of 1 KiB.
        self.assertGreater(footprint["prepared_public_bytes"], 16 * 1024)
        self.assertGreater(footprint["sign_stack_bytes"], 16 * 1024)
        self.assertEqual([row["layout"] for row in saved["ledger"]], ["compact", "full-keys"])
        self.assertIn("Chart.js v", Path("wattle-report.html").read_text())

        summary = self.compare(save("mine.json", saved), "--html", "again.html").stdout
        self.assertRegex(summary, r"\nML-DSA-44 +2 +1,312 +2,420 .* standard\n")
        self.assertRegex(summary, r"\n  handshake +ML-KEM-512 \(standard\)")

    def test_what_the_benchmarks_save_is_read(self):
        bench = self.wattle("bench", "--quick", "-s", "ML-KEM-768", "--json").stdout
        study = "ledger bench -s ML-DSA-44 --transactions 4 --validations 1 --json"
        ledger = self.wattle(*study.split()).stdout
        summary = self.compare(save("a", bench.encode()), save("b", ledger.encode())).stdout
        self.assertRegex(summary, r"\nML-KEM-768 +3 +1,184 +1,088 ")
        self.assertRegex(summary, r"\nML-DSA-44 +2 +1,312 +2,420 .*s\* standard\n")


class Reading(CompareTest):
    def test_files_as_windows_saves_them(self):
        text = json.dumps(document(), indent=2).replace("Some", "Söme").replace("\n", "\r\n")
        expected = self.compare(save("r.json", text.encode())).stdout
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(self.compare(save("r.json", text.encode(encoding))).stdout, expected)

    def test_a_broken_scheme_is_marked_and_text_cannot_steer_the_terminal(self):
        results = rows("Hawk-512", 1024, 555, sign=1) + rows("x\x1b[2J\ny", 1, 1, sign=1)
        saved = save("r.json", document(results, machine={"cpu": "\x1b]0;title\x07"}))
        summary = self.compare(saved).stdout
        self.assertRegex(summary, r"\nHawk-512 .* BROKEN\n")
        self.assertIn(r"x\x1b[2J\x0ay", summary)
        self.assertNotIn("\x1b", summary)

    def test_bad_files_are_named_and_the_page_stays(self):
        row = rows("ML-DSA-44", 1312, 2420, sign=1)[0]
        many = [row | {"scheme": f"S{i}"} for i in range(501)]
        self.compare(save("good.json", document()))
        earlier = Path("wattle-report.html").read_text()
        for message, contents in (
            ("not JSON, at line 2", b'{"a":\n'),
            ("found CSV", b"format_version,date\n"),
            ("found other JSON", [1]),
            ("format version 2; this release reads version 1", document(format_version=2)),
            ("holds no results", document([])),
            ('"results" is not a list', document(7)),
            ('row 2 of "results": "scheme" is not a name', document([row, 5])),
            ('"p99_ns" is not a number', document([row | {"p99_ns": "<b>"}])),
            ('"mean_ns" is not a number', document([row | {"mean_ns": -1}])),
            ('"p50_ns" is not a time', document([row | {"p50_ns": None}])),
            ('"transactions" is not above', document(ledger=[{"scheme": "a", "layout": "b"}])),
            ("more than 500 schemes", document(many)),
            ("at most 50000 objects", b"[" + b"{}," * 5_000_000 + b"{}]"),
            ("and 1000000 values", b"[" + b"0," * 5_000_000 + b"0]"),
            ("larger than 16 MiB", b" " * (16 * 2**20 + 1)),
        ):
            with self.subTest(message):
                run = self.compare(save("bad.json", contents), status=2)
                self.assertIn("bad.json: ", run.stderr)
                self.assertIn(message, run.stderr)
        self.assertEqual(Path("wattle-report.html").read_text(), earlier)

    def test_the_page_replaces_only_an_earlier_page(self):
        saved = save("r.json", document())
        self.compare(saved)
        self.compare(saved)
        Path("index.html").write_text("<!DOCTYPE html><title>Mine</title>")
        self.assertIn("--force", self.compare(saved, "--html", "index.html", status=2).stderr)
        self.assertIn("Mine", Path("index.html").read_text())
        self.compare(saved, "--html", "index.html", "--force")
        self.assertIn("Chart.js v", Path("index.html").read_text())

    def test_results_of_a_cluster_are_shown_and_give_no_advice(self):
        summary = self.compare(save("c.json", cluster_document())).stdout
        self.assertRegex(
            summary, r"\nML-DSA-44 +1,234 +50(\.0)? ms +2,539 +4,000 +7,000 +9,000 sta"
        )
        self.assertRegex(summary, r"\nHawk-512 .* BROKEN\n")
        self.assertNotIn("Recommended", summary)
        both = self.compare("c.json", save("r.json", document())).stdout
        self.assertIn("Recommended from r.json", both)
        save("c.json", cluster_document(transactions_per_second=0))
        self.assertIn("is not above zero", self.compare("c.json", status=2).stderr)

    def test_bad_arguments_are_refused_before_measuring(self):
        saved = save("r.json", document())
        for message, words in (
            ("--for takes ledger", ["--for", "banking"]),
            ("--level", ["--level", "6"]),
            ("did you mean", ["-s", "ML-DSA-45"]),
            ("cannot write", ["--html", "no/such/folder.html"]),
            ("is an input", [saved, "--html", saved]),
            ("add --measure", [saved, "--json"]),
            ("both go to standard output", ["--json", "--html", "-"]),
            ("at most 8", [saved] * 9),
        ):
            self.assertIn(message, self.compare(*words, status=2).stderr)
        self.assertEqual(os.listdir(), [saved])


if __name__ == "__main__":
    unittest.main()
