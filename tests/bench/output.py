"""The shape of what wattle-bench writes. Nothing here depends on how fast anything is."""

import csv
import io
import unittest

from harness import KEM_OPERATIONS, SIGNER_OPERATIONS, BenchTest, rows_of

ROW_FIELDS = """scheme operation implementation implementation_version measured quoted samples
    mean_ns p50_ns p99_ns mean_cycles p50_cycles p99_cycles ratio hashing_ns hashing_share
    batch_size public_key_bytes secret_key_bytes signature_bytes ciphertext_bytes
    p10_ns p90_ns p999_ns offline_ns pool_entries pool_bytes sustainable_per_second standing
    fastest_peer_ratio"""
KEM_ROWS = KEM_OPERATIONS + [
    f"{protocol}-{step}" for protocol in ("uake", "ake") for step in ("begin", "respond", "finish")
]
CSV_CONDITIONS = "format_version date cpu compiler backend noisy kind"


class Output(BenchTest):
    def test_json(self):
        document = self.measure("-s ML-KEM-768 -s mldsa44 -s ML-DSA-44")
        self.assertEqual(next(iter(document.items())), ("format_version", 1))
        for field in ("version", "date", "compiler", "backend"):
            self.assertTrue(document[field])
        self.assertTrue(document["machine"]["cpu"])
        self.assertEqual((document["peers"], document["parts"]), ([], []))

        kem, signer = rows_of(document, "ML-KEM-768"), rows_of(document, "ML-DSA-44")
        self.assertEqual((list(kem), list(signer)), (KEM_ROWS, SIGNER_OPERATIONS))
        self.assertEqual(len(document["results"]), len(kem) + len(signer))
        parts = ("public_key", "secret_key", "signature", "ciphertext")
        sizes = [f"{part}_bytes" for part in parts]
        self.assertEqual([kem["encap"][size] for size in sizes], [1184, 2400, None, 1088])
        self.assertEqual([signer["sign"][size] for size in sizes], [1312, 2560, 2420, None])
        self.assertGreaterEqual(signer["verify-batch"]["batch_size"], 2)

        cycles_per_ns = document["machine"]["cycles_per_ns"]
        for row in document["results"]:
            self.assertEqual(list(row), ROW_FIELDS.split())
            self.assertTrue(0 < row["p10_ns"] <= row["p50_ns"] <= row["p90_ns"] <= row["p99_ns"])
            retries = row["operation"].startswith("sign")
            self.assertEqual(row["quoted"], "mean" if retries else "p50")
            if retries and row["samples"] < 300:
                self.assertIn(f"{row['operation']} of wattle was too slow", str(document["notes"]))
            for name in ("mean", "p50", "p99") if cycles_per_ns else ():
                self.assert_ratio(cycles_per_ns, row[f"{name}_cycles"], row[f"{name}_ns"])

    def test_what_a_pool_costs(self):
        words = "-s ML-DSA-44 --operation sign --operation sign-online"
        rows = rows_of(self.measure(words), "ML-DSA-44")
        online = rows["sign-online"]
        # 4.25 attempts are judged in the mean, and with 8 lanes 9.1 are spent.
        self.assertTrue(2 < online["pool_entries"] < 14)
        self.assert_ratio(online["pool_entries"], online["pool_bytes"], 5376)
        self.assert_ratio(
            online["sustainable_per_second"], 1e9, online["offline_ns"] + online["mean_ns"]
        )
        self.assertEqual([rows["sign"][name] for name in ROW_FIELDS.split()[-6:-2]], [None] * 4)
        self.assertRegex(self.run_bench(words).stdout, r"s offline and [\d.]+ kB of pool; one core")

    def test_csv(self):
        text = self.run_bench("-s ML-KEM-512 --csv").stdout
        heading, *lines = csv.reader(io.StringIO(text), strict=True)
        self.assertEqual(heading, CSV_CONDITIONS.split() + ROW_FIELDS.split())
        rows = [dict(zip(heading, line, strict=True)) for line in lines]
        self.assertEqual([row["operation"] for row in rows], KEM_ROWS)
        for row in rows:
            self.assertEqual((row["format_version"], row["ratio"]), ("1", ""))
            self.assertEqual(row["ciphertext_bytes"], "768")
            self.assertGreater(float(row["mean_ns"]), 0)

    def test_table(self):
        text = self.run_bench("-s ML-DSA-65 --operation keygen --operation verify").stdout
        self.assertIn("ML-DSA-65   bytes: public key 1952, secret key 4032, signature 3309", text)
        self.assertRegex(text, r"\n  keygen( +[\d.]+ [num]?s){3} .*\n  verify .*\n\n")

    def test_a_broken_scheme_needs_no_leave_and_is_marked(self):
        words = "-s Hawk-512 --operation sign --parts"
        text = self.run_bench(words).stdout
        self.assertIn("Hawk-512 (broken)   bytes: public key 1024", text)
        self.assertIn("Hawk-512 (broken) kernels", text)
        document = self.measure(words + " -s ML-DSA-44")
        self.assertEqual(
            {row["scheme"]: row["standing"] for row in document["results"] + document["parts"]},
            {"Hawk-512": "broken", "ML-DSA-44": "standard", None: None},
        )

    def test_a_family_stands_for_its_sets(self):
        document = self.measure("-s mlkem --operation decap")
        self.assertEqual(
            [(row["scheme"], row["operation"]) for row in document["results"]],
            [(f"ML-KEM-{size}", "decap") for size in (512, 768, 1024)],
        )

    def test_without_schemes_it_walks_the_registry(self):
        document = self.measure("--operation encap")
        self.assertLessEqual(
            {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"},
            {row["scheme"] for row in document["results"]},
        )

    def test_parts(self):
        document = self.measure("-s ML-KEM-512 --parts")
        self.assertEqual({part["scheme"] for part in document["parts"]}, {"ML-KEM-512", None})
        for row in map(rows_of(document, "ML-KEM-512").get, KEM_OPERATIONS[:5]):
            self.assert_ratio(row["hashing_share"], row["hashing_ns"], row["p50_ns"])

    def test_the_back_end_can_be_forced(self):
        document = self.measure("-s ML-KEM-512 --operation keygen", WATTLE_BACKEND="portable")
        self.assertEqual(document["backend"], "portable")
        self.assert_refused("no such back end", "", WATTLE_BACKEND="abacus")

    def test_bad_arguments(self):
        self.assert_refused("did you mean ML-KEM-768", "-s ML-KEM-786")
        self.assert_refused("the nearest name is verify", "--operation verfy")
        self.assert_refused("none of the chosen schemes", "-s ML-KEM-512 --operation sign")
        self.assert_refused("not both", "--json --csv")
        self.assert_refused("from 1 to 60000", "--time 0")
        self.assert_refused("write -s ML-DSA-44", "ML-DSA-44")

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.run_bench("-s ML-KEM-512 --operation keygen --json", status=2, stdout=full)


if __name__ == "__main__":
    unittest.main()
