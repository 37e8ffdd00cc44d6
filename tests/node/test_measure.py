"""The program behind `./dev cluster`."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import measure
from etcd import PATIENCE, spawn, wait_for
from fields import lost_fields
from harness import WATTLE, Case, read, write


class Measure(Case):
    def start(self, *words):
        os.mkdir("scratch")
        self.scratch = os.path.abspath("scratch")
        command = [sys.executable, "-B", measure.__file__, WATTLE, *words]
        environment = {**os.environ, "TMPDIR": self.scratch}
        return spawn(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def servers(self):
        """The command lines that name the run's folder."""
        lines = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                lines.append(path.read_bytes())
        return [line for line in lines if self.scratch.encode() in line]

    def finish(self, run, status):
        output, self.errors = run.communicate(timeout=5 * PATIENCE)
        self.assertEqual(run.returncode, status, self.errors)
        self.assertEqual((self.servers(), os.listdir("scratch")), ([], []))
        return output

    def test_results_add_up_and_compare_shows_them(self):
        run = self.start("-s", "ml-dsa-44", "--transactions", "90", "--json")
        saved = json.loads(read(write("cluster.json", self.finish(run, 0))))
        self.assertEqual((saved["format"], saved["format_version"]), ("wattle-cluster", 1))
        self.assertEqual(lost_fields(saved, "cluster"), set())
        (row,) = saved["results"]
        self.assertEqual((row["scheme"], row["transactions"]), ("ML-DSA-44", 90))
        size = row["transaction_bytes"]
        self.assertTrue(2420 < size < 2600)
        # Base64, up once and down twice; and from the leader to a quorum at least.
        for field, least in (("upload", 4 / 3), ("download", 8 / 3), ("peer", 1)):
            self.assertGreater(row[f"{field}_bytes"], least * size)
        self.assertTrue(0 < row["latency_p50_ns"] <= row["latency_most_ns"])
        self.assertRegex(self.wattle("compare cluster.json").decode(), rf"\nML-DSA-44 .* {size:,} ")
        with open("table", "w") as table, contextlib.redirect_stdout(table):
            measure.print_table([row])
        self.assertRegex(read("table").decode(), r"Transactions in the load +90\n")

    def test_links_hold_the_traffic_back(self):
        limits = "--nodes", "4", "--delay", "5", "--bandwidth", "4", "--transactions", "80"
        (row,) = json.loads(self.finish(self.start("-s", "ML-DSA-44", *limits, "--json"), 0))[
            "results"
        ]
        self.assertEqual((row["nodes"], row["delay_ns"], row["megabits_per_second"]), (4, 5e6, 4))
        # No machine is fast enough to beat the links: base64 up and down, and two round trips.
        least = 2 * row["block_bytes"] * 4 / 3 * 8 / 4e6 + 4 * 0.005
        self.assertGreater(row["propagation_ns"], least * 1e9)
        added = row["predicted_propagation_ns"] - row["unlimited_propagation_ns"]
        self.assertTrue(least < added / 1e9 < least + 0.05)

    def test_limits_of_the_options(self):
        for words in ("--nodes", "1"), ("--bandwidth", "0"), ("--delay", "-5"), ("--delay", "nan"):
            self.finish(self.start(*words), 2)
            self.assertIn(f"{words[0]} takes a number from".encode(), self.errors)
            os.rmdir("scratch")

    def test_an_interruption_stops_everything(self):
        run = self.start("-s", "ML-DSA-44")
        wait_for("a node", lambda: any(b"wattle-ledger-node" in line for line in self.servers()))
        run.send_signal(signal.SIGINT)
        self.finish(run, 128 + signal.SIGINT)

    def test_a_mistyped_scheme(self):
        self.finish(self.start("-s", "ML-DSA-44", "-s", "ML-DSA-45"), 2)
        self.assertIn(b"ML-DSA-45", self.errors)


if __name__ == "__main__":
    unittest.main()
