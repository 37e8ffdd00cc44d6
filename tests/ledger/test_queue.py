"""What `send` acknowledges is sealed, whatever imported blocks have done to the queue before it."""

import json
import signal
import subprocess
import unittest

from harness import WATTLE
from ledgers import LedgerCase


def hear_sigint():
    """A shell leaves it ignored in a job that runs in the background."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class StaleSigners(LedgerCase):
    def setUp(self):
        super().setUp()
        self.ledger("init c alice.pub=100")
        self.ledger("import d -", input=self.ledger("export c -o -"))

    def pay(self, folder, wallet, amount):
        return self.json(f"send {folder} -k {wallet}.key --to bob.pub --amount {amount}")[0]

    def rekey(self, folder):
        self.ledger(f"rekey {folder} -k alice.key --new-key carol.key")

    def import_from_d(self):
        self.ledger("seal d")
        self.ledger("import c -", input=self.ledger("export d -o -"))

    def waiting_sender(self, rows, *options):
        """Returns once it has listed what it queued."""
        words = "ledger send c -k alice.key --csv - --wait 120"
        line = [WATTLE, *words.split(), *options]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        sender = self.enterContext(subprocess.Popen(line, preexec_fn=hear_sigint, **pipes))
        self.addCleanup(sender.kill)
        with sender.stdin:
            sender.stdin.write(rows)
        self.listed = [sender.stderr.readline().decode() for _ in range(rows.count(b"\n") + 1)]
        self.assertRegex(self.listed[-1], "^total")
        return sender

    def assert_next_payment_is_sealed(self, wallet, nonce, balances):
        sent = self.pay("c", wallet, 40)
        self.assertEqual(sent["nonce"], nonce)
        self.ledger("seal c", says=["dropped transaction"])
        self.assertEqual(self.json(f"transactions c {sent['id']}")["status"], "sealed")
        self.assertEqual(self.balances(), balances)

    def test_an_imported_rekeying_voids_the_old_keys_payments(self):
        for amount in (1, 2, 70):
            self.pay("c", "alice", amount)
        self.rekey("d")
        self.import_from_d()
        self.assert_next_payment_is_sealed("carol", 1, [60, 40])

    def test_a_displaced_rekeying_voids_the_new_keys_payments(self):
        self.rekey("c")
        self.pay("c", "carol", 2)
        self.pay("d", "alice", 5)
        self.import_from_d()
        self.assert_next_payment_is_sealed("alice", 1, [55, 45])

    def test_a_payment_that_lost_its_nonce_can_be_sent_again(self):
        lost = self.pay("c", "alice", 40)
        self.pay("d", "alice", 5)
        self.import_from_d()
        self.ledger("seal c", says=["replayed nonce", "had no effect", "send it again"])
        self.assertEqual(self.json(f"transactions c {lost['id']}")["status"], "dropped")
        self.pay("c", "alice", 40)
        self.ledger("seal c")
        self.assertEqual(self.balances(), [55, 45])

    def test_a_waiting_sender_hears_which_payments_were_also_sent_elsewhere(self):
        sender = self.waiting_sender(b"bob.pub,1\nbob.pub,2\nbob.pub,3\nbob.pub,4\n")
        twins = [self.pay("d", "alice", amount)["id"] for amount in (1, 2)]
        self.import_from_d()
        self.ledger("seal c")
        warnings = sender.stderr.read().decode().splitlines()
        self.assertEqual(sender.wait(), 0)
        self.assertEqual([warning.split()[5] for warning in warnings], twins)
        self.assertIn("count as one", warnings[0])
        self.assertEqual(self.balances(), [90, 10])

    def test_a_stopped_sender_has_told_what_it_queued(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            for options in ([], ["--json"]):
                sender = self.waiting_sender(b"bob.pub,1\nbob.pub,2\n", *options)
                sender.send_signal(number)
                shown, message = sender.stdout.read().decode(), sender.stderr.read().decode()
                ids = [each["id"] for each in self.json("transactions c --pending")[-2:]]
                self.assertEqual([line.split()[6] for line in self.listed[:2]], ids)
                if not options:
                    self.assertEqual(shown.split(), ids)
                if number != signal.SIGKILL:
                    self.assertEqual(sender.wait(), 2)
                    self.assertIn("do not send them again", message)
                    if options:
                        self.assertEqual([each["id"] for each in json.loads(shown)], ids)

    def test_each_rows_outcome_is_told_by_its_line(self):
        sender = self.waiting_sender(b"bob.pub,1\ncarol.pub,2\nbob.pub,3\n", "--json")
        self.pay("d", "alice", 5)
        self.import_from_d()
        self.ledger("seal c")
        message = sender.stderr.read().decode()
        self.assertEqual(sender.wait(), 2)
        self.assertRegex(
            message,
            r"line 1: 1 to bob.pub: .* was dropped: replayed nonce\n"
            r"line 2: 2 to carol.pub: .* is committed in block 2\n"
            r"line 3: 3 to bob.pub: .* is committed in block 2\n",
        )
        self.assertIn("send those lines alone: the whole file would pay the others twice", message)
        self.assertEqual(
            [(each["line"], each["status"]) for each in json.load(sender.stdout)],
            [(1, "dropped"), (2, "sealed"), (3, "sealed")],
        )

    def test_a_payment_whose_key_is_still_right_keeps_its_nonce(self):
        self.pay("c", "alice", 1)
        self.rekey("c")
        self.pay("c", "carol", 2)
        self.rekey("d")
        self.pay("d", "carol", 5)
        self.import_from_d()
        self.assert_next_payment_is_sealed("carol", 3, [53, 47])

    def test_a_void_payment_does_not_make_its_recipients_look_forged(self):
        """Bob's rekeying goes through only if Alice's void payment is counted."""
        self.pay("c", "alice", 10)
        self.ledger("seal c")
        self.ledger("import d -", input=self.ledger("export c -o -"))
        for amount in (1, 60):
            self.pay("c", "alice", amount)
        self.pay("c", "bob", 50)
        self.ledger("rekey c -k bob.key --new-key carol.key")
        self.rekey("d")
        self.import_from_d()
        sent = [self.pay("c", "bob", 1)["id"] for _ in range(3)]
        self.assertEqual(len(self.json("seal c", says=["bad signature"])["dropped"]), 4)
        self.assertEqual([each["id"] for each in self.json("transactions c --block 3")], sent)


if __name__ == "__main__":
    unittest.main()
