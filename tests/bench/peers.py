"""--against, with mocks that have the entry points of liboqs and of AWS-LC."""

import csv
import io
import os
import shutil
import statistics
import tempfile
import unittest

from harness import KEM_OPERATIONS, MOCK_PEER, SIGNER_OPERATIONS, BenchTest, rows_of

MOCK_AWSLC = os.environ["MOCK_AWSLC"]
ONE_ROW = "-s ML-KEM-512 --operation keygen"


class Peers(BenchTest):
    def test_each_row_gets_a_ratio(self):
        document = self.measure("-s ML-KEM-512 -s ML-DSA-44 --against", MOCK_PEER)
        self.assertEqual(
            document["peers"],
            [{"implementation": "liboqs", "version": "0.0-mock", "path": MOCK_PEER}],
        )
        for scheme, names in (("ML-KEM-512", KEM_OPERATIONS), ("ML-DSA-44", SIGNER_OPERATIONS)):
            ours, theirs = rows_of(document, scheme), rows_of(document, scheme, "liboqs")
            self.assertEqual(list(theirs), names)
            for name in names:
                quoted = ours[name]["quoted"] + "_ns"
                self.assert_ratio(theirs[name]["ratio"], theirs[name][quoted], ours[name][quoted])
                self.assertEqual(theirs[name]["measured"], name.split("-")[0])
                self.assertEqual((ours[name]["measured"], ours[name]["ratio"]), (name, None))

    def test_the_fastest_peer_counts(self):
        peers = ("--against", MOCK_PEER, "--against", MOCK_AWSLC)
        document = self.measure("-s ML-KEM-512 -s ML-DSA-44", *peers)
        self.assertEqual(
            document["peers"][1],
            {"implementation": "aws-lc", "version": "0.0-mock", "path": MOCK_AWSLC},
        )
        from_raw_bytes = []
        for scheme, names in (("ML-KEM-512", KEM_OPERATIONS), ("ML-DSA-44", SIGNER_OPERATIONS)):
            ours, *theirs = (rows_of(document, scheme, n) for n in ("wattle", "liboqs", "aws-lc"))
            for name in names:
                least = min(rows[name]["ratio"] for rows in theirs)
                self.assertEqual(ours[name]["fastest_peer_ratio"], least)
                from_raw_bytes += [least] * ("-" not in name)
        mean = statistics.geometric_mean(from_raw_bytes)
        self.assert_ratio(document["fastest_peer_mean_ratio"], mean, 1)
        self.assertRegex(
            self.run_bench("-s ML-KEM-512 --operation encap --operation decap", *peers).stdout,
            r"(?s)x the fastest\n.*each of 2 operations: geometric mean [\d.]+x",
        )

    def test_the_table_labels_a_plain_operation(self):
        run = self.run_bench("-s ML-KEM-512 --operation encap-prepared --against", MOCK_PEER)
        self.assertRegex(run.stdout, r"liboqs .* [\d.]+x \(plain encap\)\n")

    def test_a_missing_scheme_is_a_note(self):
        document = self.measure("-s ML-KEM --operation keygen --against", MOCK_PEER)
        self.assertEqual(
            document["notes"], [f"liboqs does not have ML-KEM-{size}" for size in (768, 1024)]
        )
        self.assertEqual(len(document["results"]), 4)

    def test_two_peers_of_one_kind_are_told_apart(self):
        document = self.measure(ONE_ROW, "--against", MOCK_PEER, "--against", MOCK_PEER)
        self.assertEqual(
            [row["implementation"] for row in document["results"]], ["wattle", "liboqs", "liboqs-2"]
        )

    def test_one_wrong_result_stops_the_run(self):
        for scheme, names in (("ML-KEM-512", KEM_OPERATIONS), ("ML-DSA-44", SIGNER_OPERATIONS)):
            for name in names:
                plain = name.split("-")[0]
                with self.subTest(scheme=scheme, operation=name):
                    self.assert_refused(
                        f"{scheme} {plain} of liboqs "
                        + ("failed" if plain == "verify" else "gave a wrong result"),
                        f"-s {scheme} --operation {name} --against",
                        MOCK_PEER,
                        MOCK_FAULT=plain,
                    )

    def test_text_stays_text(self):
        version = '=1+1,"a"\nb'
        run = self.run_bench(ONE_ROW, "--csv", "--against", MOCK_PEER, MOCK_VERSION=version)
        rows = list(csv.DictReader(io.StringIO(run.stdout), strict=True))
        self.assertEqual(rows[1]["implementation_version"], "'" + version)

    def test_a_bare_name_in_this_folder_that_is_not_utf8(self):
        with tempfile.TemporaryDirectory() as folder:
            name = os.fsdecode(b'pe"er\xff.so')
            shutil.copy(MOCK_PEER, os.path.join(folder, name))
            document = self.measure(ONE_ROW, "--against", name, cwd=folder)
        self.assertEqual(document["peers"][0]["path"], 'pe"er?.so')

    def test_what_is_not_a_peer(self):
        self.assert_refused("cannot load", "--against", __file__)
        self.assert_refused("No such file", "--against", MOCK_PEER + ".absent")
        self.assert_refused("needs the name", "--against", "")
        self.assert_refused("neither a liboqs nor a libcrypto", "--against libjansson.so.4")
        self.assert_refused("8 libraries at most", "", *["--against", MOCK_PEER] * 9)


if __name__ == "__main__":
    unittest.main()
