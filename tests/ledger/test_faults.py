"""Kills, full disks and rival writers lose nothing that was acknowledged, and half-do nothing."""

import json
import os
import resource
import shutil
import subprocess
import unittest

from harness import WATTLE, read, write
from ledgers import LedgerCase, query

# Of the writes, every so many are spoilt. tests/long/ledger_faults.sh takes them all.
STRIDE = int(os.environ.get("WATTLE_FAULT_STRIDE", "12"))
PAY = "send c -k alice.key --csv three.csv"


class Faults(LedgerCase):
    def setUp(self):
        super().setUp()
        write("three.csv", b"bob.pub,1\ncarol.pub,2\nbob.pub,3\n")
        self.ledger("init c alice.pub=100 -s ML-DSA")

    def restore(self):
        shutil.rmtree("c", ignore_errors=True)
        if os.path.exists("before"):
            shutil.copytree("before", "c")

    def faults(self, line, kinds=("kill", "full")):
        """Runs the line on the ledger as it is now, with a fault at each step in turn."""
        if os.path.exists("c"):
            shutil.copytree("c", "before")
        preload = {"LD_PRELOAD": os.environ["WATTLE_FAULTS"], "FAULT_CALLS": "write sync unlink"}
        self.ledger(line, env={**preload, "FAULT_LOG": "log"})
        calls = [call.split()[0] for call in read("log").decode().splitlines()]
        self.assertIn("sync", calls)
        for kind in kinds:
            for step, call in enumerate(calls, 1):
                if step % STRIDE != 0 and (call == "write" or (kind == "full" and STRIDE > 1)):
                    continue
                self.restore()
                env = {**preload, "FAULT_AT": str(step), "FAULT_KIND": kind}
                self.ledger(line, status=None, env=env)
                self.assertIn(self.status, (-9,) if kind == "kill" else (0, 2), self.message)
                if kind == "full" and call == "write":
                    self.assertIn("No space left on device", self.message)
                yield self.status == 0

    def test_sealing(self):
        self.ledger(PAY)
        heights = set()
        for acknowledged in self.faults("seal c"):
            height = self.json("verify c")["height"]
            self.assertTrue(height == 1 or not acknowledged)
            heights.add(height)
            self.ledger("seal c")
            self.assertEqual(query("c", "SELECT balance FROM accounts"), [(94,), (4,), (2,)])
            self.assertEqual(query("c", "SELECT count(*) FROM pending"), [(0,)])
        self.assertEqual(heights, {0, 1})

    def test_importing(self):
        self.ledger(PAY)
        self.ledger("seal c --transactions 2")
        self.ledger("seal c")
        self.ledger("export c -o blocks")
        head = self.json("status c")["head"]
        shutil.rmtree("c")
        known = set()
        for acknowledged in self.faults("import c blocks"):
            again = self.json("import c blocks")
            self.assertTrue(again["known"] == 3 or not acknowledged)
            known.add(again["known"])
            self.assertEqual(self.json("verify c")["head"], head)
        self.assertEqual(known, {0, 1, 2, 3})

    def test_sending(self):
        self.ledger(PAY)
        counts = set()
        for acknowledged in self.faults(PAY):
            count = self.json("seal c")["block"]["transactions"]
            self.assertTrue(count == 6 or not acknowledged)
            counts.add(count)
        self.assertEqual(counts, {3, 6})

    def test_a_real_limit_on_the_files_size(self):
        self.ledger("send c -k alice.key --csv -", input=b"bob.pub,1\n" * 40)
        write("earlier", b"kept")

        def limit(size):
            return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        self.ledger("seal c", status=2, preexec_fn=limit(os.path.getsize("c/ledger.db")))
        self.assertEqual(self.json("verify c")["height"], 0)
        self.assertEqual(self.json("seal c")["block"]["transactions"], 40)
        self.ledger(
            "export c -o earlier --force", status=2, says=["too large"], preexec_fn=limit(9000)
        )
        self.assertEqual(read("earlier"), b"kept")
        self.assertEqual([name for name in os.listdir() if name.startswith(".wattle")], [])

    def together(self, lines):
        started = [
            subprocess.Popen([WATTLE, "ledger", *line.split(), "--json"], stdout=subprocess.PIPE)
            for line in lines
        ]
        shown = [process.communicate(timeout=120)[0] for process in started]
        self.assertEqual([process.returncode for process in started], [0] * len(lines))
        return [json.loads(each) for each in shown]

    def test_rival_writers(self):
        shown = self.together([PAY, PAY, "seal c", "verify c"] * 4)
        acknowledged = [each["id"] for sent in shown if isinstance(sent, list) for each in sent]
        self.ledger("seal c")
        sealed = self.json("transactions c")
        self.assertEqual(sorted(each["id"] for each in sealed), sorted(acknowledged))
        self.assertEqual([each["nonce"] for each in sealed], list(range(24)))
        self.assertEqual(self.balances(), [52, 32, 16])
        self.ledger("export c -o blocks")
        imported = sum(each["imported"] for each in self.together(["import d blocks"] * 3))
        self.assertEqual(imported, len(self.json("blocks c")))
        self.assertEqual(self.json("verify d"), self.json("verify c"))

    def test_a_stalled_reader_holds_up_no_writer(self):
        self.ledger("send c -k alice.key --csv -", input=b"alice.pub,1\n" * 300)
        self.ledger("seal c")
        for line in ("transactions c --json", "export c -o -"):
            command = [WATTLE, "ledger", *line.split()]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
                reader.stdout.read(1)
                self.ledger(PAY)
                self.assertIsNone(reader.poll())
                reader.stdout.read()


if __name__ == "__main__":
    unittest.main()
