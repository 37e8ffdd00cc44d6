"""Saved results stay readable, and new ones keep their fields.

The samples are of short runs on a busy machine: their times say nothing about speed.
"""

import csv
import json
import unittest

from fields import lost_fields
from harness import read, write
from samples import SampleCase

BENCH = "bench -s ML-KEM-512 -s ML-DSA-44 --quick --time 1 --operation keygen --operation verify"
STUDY = "ledger bench -s ML-DSA-44 --transactions 2 --key-generations 1 --validations 1"
SUMMARIES = {
    "bench": r"ML-DSA-44 +2 +1,312 +2,420 +12.0 us +77.6 us +11.9 us(?s:.*)"
    r"ML-KEM-512 +1 +800 +768 +4.68 us +4.33 us +3.96 us",
    "compare": r"Ed25519 +- +32 +64 +18.7 us(?s:.*)ML-DSA-44 .* 62.0 us +11.8 us +31.7 ms",
    "ledger-bench": r"ML-DSA-44 +2 +1,312 +2,420 +18.5 us +39.1 us +12.1 us +12.9 ms",
    "cluster": r"ML-DSA-44 +134 +110 ms +2,551 +3,826 +7,810 +7,351",
}


def sample(name):
    return json.loads(read(f"{name}.json"))


class Results(SampleCase):
    folder = "results"

    def test_each_is_read_even_with_fields_from_a_later_release(self):
        for name, summary in SUMMARIES.items():
            self.assertRegex(self.wattle(f"compare {name}.json").decode(), summary)
            later = sample(name) | {"added": [1]}
            later["results"] = [row | {"added": "x"} for row in later["results"]]
            shown = self.wattle("compare -", input=json.dumps(later).encode())
            self.assertRegex(shown.decode(), summary)

    def test_a_later_version_is_refused(self):
        for name in SUMMARIES:
            write("later.json", json.dumps(sample(name) | {"format_version": 2}).encode())
            self.refused("compare later.json", "format version 2", "reads version 1")

    def test_new_json_has_every_field_of_the_old(self):
        """The tests of compare and of the cluster do the same with their own, longer runs."""
        for name, line in (("bench", BENCH), ("ledger-bench", STUDY)):
            new = json.loads(self.wattle(f"{line} --json"))
            self.assertEqual(lost_fields(new, name), set())
            del new["results"][0]["scheme"], new["results"][1:]
            self.assertIn("/results/*/scheme", lost_fields(new, name))

    def test_a_study_has_every_field_of_the_old(self):
        new = json.loads(self.wattle("study lattice-signatures --quick --json"))
        self.assertEqual(lost_fields(new, "study"), set())

    def test_new_csv_begins_with_the_old_columns(self):
        old_heading, old_row, *_ = csv.reader(read("bench.csv").decode().splitlines())
        heading, row, *_ = csv.reader(self.wattle(f"{BENCH} --csv").decode().splitlines())
        self.assertEqual(heading[: len(old_heading)], old_heading)
        for column in ("format_version", "kind", "scheme", "operation", "public_key_bytes"):
            self.assertEqual(row[heading.index(column)], old_row[heading.index(column)])


unittest.main()
