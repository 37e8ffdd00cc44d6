"""`wattle study`: each study has its tables, with the published figures beside measured ones."""

import csv
import hashlib
import json
import unittest
from pathlib import Path

from made_up import CompareTest

NAMES = ["lattice-signatures", "ledger", "kyber", "merkle", "latency"]


class Studies(CompareTest):
    def study(self, name):
        """Its tables by name, and their rows by label."""
        report = json.loads(self.wattle("study", name, "--quick", "--json").stdout)
        self.assertEqual((report["format"], report["format_version"]), ("wattle-study", 1))
        self.assertGreater(len(report["differences"]), 2)
        for table in report["tables"]:
            for row in table["rows"]:
                self.assertEqual(list(row), [column["name"] for column in table["columns"]])
        return {
            table["name"]: {next(iter(row.values())): row for row in table["rows"]}
            for table in report["tables"]
        }

    def test_the_list_and_mistakes(self):
        self.assertEqual(
            [row["name"] for row in json.loads(self.wattle("study", "--json").stdout)], NAMES
        )
        Path("notes").write_text("mine")
        for words, cause in (
            (["merkel"], "the nearest name is merkle"),
            (["--quick"], "needs a study's name"),
            (["ledger", "--json", "--csv"], "either --json or --csv"),
            (["ledger", "--html", "notes"], "--force"),
            (["kyber", "--vectors", "ML-KEM-512"], "no set of Kyber"),
        ):
            self.assertIn(cause, self.wattle("study", *words, status=2).stderr)
        self.assertEqual(Path("notes").read_text(), "mine")

    def test_lattice_signatures(self):
        tables = self.study("lattice-signatures")
        sizes, cycles = tables["sizes"]["Falcon-512"], tables["cycles"]["Dilithium3"]
        self.assertEqual((sizes["published_secret_key"], sizes["secret_key"]), (7552, 1281))
        self.assertEqual(tables["sizes"]["Dilithium5"]["total"], 2592 + 4864 + 4595)
        self.assertEqual(cycles["published_total"], 107000 + 262000 + 99000)
        for row in tables["times"].values():
            self.assertAlmostEqual(
                row["total"], row["keygen"] + row["sign"] + row["verify"], delta=2
            )
        lines = csv.DictReader(
            self.wattle("study", NAMES[0], "--quick", "--csv").stdout.splitlines()
        )
        cells = {(line["table"], line["row"], line["column"]): line["value"] for line in lines}
        self.assertEqual(cells["sizes", "Dilithium2", "signature"], "2420")
        text = self.wattle("study", NAMES[0], "--quick").stdout
        self.assertRegex(text, r"\n  Dilithium2 +2 +1,312 +1,312 +2,528 +2,528 ")

    def test_ledger(self):
        blocks = self.study("ledger")["blocks"]
        self.assertEqual(len(blocks), 10)
        self.assertEqual(blocks["Hawk-512 (broken)"]["published_validation"], 47e6)
        for row in blocks.values():
            self.assertGreater(row["peak_memory"], 1e6)
            self.assertGreaterEqual(row["costliest_verify"], row["verify"])
            self.assertAlmostEqual(
                (row["published_block"] or row["block"]) / row["block"], 1, delta=0.1
            )

    def test_kyber(self):
        tables = self.study("kyber")
        self.assertTrue(
            tables["vectors"]["Kyber512"]["first_secret"].startswith("8a627b20f82f8d9d")
        )
        self.assertEqual(tables["sizes"]["Kyber512"]["ake_reply"], 1536)
        self.assertEqual(tables["trials"]["Kyber1024-90s"]["altered_ciphertexts"], 100)
        speed = tables["speed_portable"]
        self.assertEqual((len(speed), speed["kyber_decaps"]["published"]), (24, 84000))
        for row in speed.values():
            self.assertTrue(all(row[name] for name in tables["sizes"]), row)
        vectors = self.wattle("study", "kyber", "--vectors", "kyber512").stdout.encode()
        self.assertEqual(
            hashlib.sha256(vectors).hexdigest(), tables["vectors"]["Kyber512"]["sha256"]
        )

    def test_merkle(self):
        tables = self.study("merkle")
        self.assertEqual(tables["sets"]["XMSS, 12 layers"]["signature"], 27688)
        self.assertEqual(tables["signing"]["LMS, 8 layers"]["published"], 1287778)
        self.assertTrue(all(row["sign_without_sha"] for row in tables["times"].values()))

    def test_latency(self):
        tables = self.study("latency")
        self.assertEqual(len(tables["distribution"]), 12)
        for row in tables["distribution"].values():
            self.assertTrue(0 < row["p10"] <= row["p50"] <= row["p90"] <= row["p99"], row)
        recorded = json.loads(Path(__file__).parents[2].joinpath("hw/recorded.json").read_text())
        engine = tables["cycles"]["ML-DSA-44 fast engine, bus included"]
        self.assertEqual(engine["p99"], recorded["engines"]["fast"]["wait"]["p99"])


if __name__ == "__main__":
    unittest.main()
