"""Stateful wallets: no leaf signs twice on one ledger, and none is lost without a word."""

import os
import resource
import shutil
import unittest

from harness import read, write
from ledgers import LedgerCase, downgrade, query

SCHEMES = "LMS-SHA256-H5-W4", "HSS-SHA256-H5-W4/H5-W4", "XMSSMT-SHA2_20/4_256"
PAY = "-k w.key --to bob.pub --amount"


class Wallets(LedgerCase):
    def open_account(self, scheme=SCHEMES[0], layout="compact"):
        shutil.rmtree("c", ignore_errors=True)
        self.wattle(f"keygen -s {scheme} -o w --force")
        self.ledger(f"init c w.pub=1000 alice.pub=1 bob.pub=1 --layout {layout}")
        self.backup = read("w.key")
        shutil.rmtree("saved", ignore_errors=True)
        shutil.copytree("state", "saved")

    def restore(self):
        """The whole home, so that the key's record is as old as the key."""
        write("w.key", self.backup)
        shutil.rmtree("state")
        shutil.copytree("saved", "state")

    def next_leaf(self):
        return int(self.show("w.key")["next_leaf"])

    def test_a_restored_wallet_moves_past_the_chain_and_the_queue(self):
        for scheme, layout in zip(SCHEMES, ("compact", "full-keys", "compact"), strict=True):
            self.open_account(scheme, layout)
            self.ledger("send c -k w.key --csv -", input=b"bob.pub,1\n" * 3)
            self.ledger("seal c")
            self.ledger(f"send c {PAY} 2")
            self.restore()
            self.ledger(f"send c {PAY} 3 --dry-run", says=["would move past 4"])
            self.assertEqual(self.next_leaf(), 0)
            self.ledger(f"send c {PAY} 3", says=["old copy", "leaf 3"])
            self.assertEqual(self.next_leaf(), 5)
            self.assertEqual(self.json("seal c")["block"]["transactions"], 2)
            self.assertTrue(self.json("verify c")["valid"])

    def test_the_new_key_of_a_rekeying_has_used_a_leaf(self):
        self.open_account()
        self.ledger("rekey c -k alice.key --new-key w.key")
        self.ledger("seal c")
        self.restore()
        self.ledger(f"send c {PAY} 1 --from", self.json("address alice.pub")["address"])
        self.assertEqual(self.next_leaf(), 2)

    def test_a_ledger_of_version_1_knows_its_leaves(self):
        self.open_account()
        self.ledger(f"send c {PAY} 1")
        self.ledger("seal c")
        self.ledger(f"send c {PAY} 1")
        downgrade("c")
        self.restore()
        self.ledger(f"send c {PAY} 1", says=["old copy"])
        self.assertEqual(self.next_leaf(), 3)

    def repeat_a_leaf(self):
        """The ledger forgets its leaves, as release 0.1.0 never knew them."""
        self.open_account()
        self.ledger(f"send c {PAY} 1")
        self.ledger("seal c")
        self.restore()
        query("c", "DELETE FROM leaves")
        self.ledger(f"send c {PAY} 2")

    def test_verify_reports_a_repeat(self):
        self.repeat_a_leaf()
        self.ledger("seal c")
        self.ledger("export c -o blocks")
        self.ledger("import copy blocks")
        downgrade("c")
        for folder in "c", "copy":
            verdict = self.json(f"verify {folder}", status=1, says=["with leaf 0", "rekey"])
            self.assertEqual((verdict["reason"], verdict["block"]), ("repeated leaf", 2))
            self.ledger(f"verify {folder} --allow-repeats", says=["repeated leaf: 1"])

    def test_a_queued_repeat_is_not_sealed(self):
        self.repeat_a_leaf()
        downgrade("c")
        self.ledger("seal c", status=None, says=["repeated leaf", "rekey"])
        self.assertEqual(self.json("verify c")["transactions"], 1)

    def test_a_full_disk_costs_no_leaf(self):
        self.open_account("LMS-SHA256-H10-W4")
        size = os.path.getsize("c/ledger.db")

        def fill_the_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        self.ledger(
            "send c -k w.key --csv -",
            input=b"bob.pub,1\n" * 200,
            preexec_fn=fill_the_disk,
            status=2,
            says=["nothing was queued"],
        )
        self.assertEqual((self.next_leaf(), self.json("status c")["pending"]), (0, 0))

    def test_leaves_that_a_late_failure_takes_are_counted_aloud(self):
        self.open_account("LMS-SHA256-H10-W4")
        send = "send c -k w.key --csv three.csv"
        write("three.csv", b"bob.pub,1\n" * 3)
        faults = {"LD_PRELOAD": os.environ["WATTLE_FAULTS"], "FAULT_CALLS": "sync"}
        self.ledger(send, env={**faults, "FAULT_LOG": "log"})
        losses = 0
        for step in range(1, len(read("log").splitlines()) + 1):
            before = self.next_leaf() - self.json("status c")["pending"]
            self.ledger(
                send, status=None, env=faults | {"FAULT_AT": str(step), "FAULT_KIND": "full"}
            )
            told = self.message
            lost = self.next_leaf() - self.json("status c")["pending"] - before
            self.assertTrue(lost == 0 or f"{lost} of the key's signatures" in told, (step, told))
            losses += lost
        self.assertGreater(losses, 0)


if __name__ == "__main__":
    unittest.main()
