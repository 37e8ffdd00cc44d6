"""Races, lost answers and crashes."""

import json
import subprocess
import unittest

from etcd import PATIENCE, spawn, wait_for
from harness import WATTLE, write
from ledgers import query
from relay import Gate, Relay
from replicas import MANY, MONEY, NodeCase


class Races(NodeCase):
    def setUp(self):
        super().setUp()
        self.once("a")
        self.once("b")
        self.relay = Relay(self.etcd.members[0]).__enter__()
        self.addCleanup(self.relay.__exit__)

    def held_in(self, folder, *steps):
        """A node that is stopped at a write, after those that the steps deal with."""
        gate = Gate()
        self.relay.plan += [*steps, gate]
        node = self.node(folder, "--etcd", self.relay.url)
        gate.wait()
        return node, gate

    def test_the_loser_proposes_what_is_left(self):
        shared = self.pay("a")
        self.assertEqual(self.pay("b"), shared)
        self.pay("a", MANY, amount=2)
        loser, gate = self.held_in("a", None)
        self.assertEqual([number for number, _ in self.chunk_places()], [0, 1])
        self.once("b")
        gate.opened.set()
        blocks = loser.wait_for_transactions(1 + MANY)
        found = [(block["proposed"], block["transactions"]) for block in blocks]
        self.assertEqual(found, [(False, 1), (True, MANY)])
        self.assertEqual(loser.stop()["lost_races"], 1)
        self.assertEqual(self.balances("a")[0], MONEY - 1 - 2 * MANY)
        self.assertEqual(
            self.chunk_places()[1:], [(1, blocks[0]["hash"]), *[(2, self.head("a"))] * 3]
        )

    def test_the_sender_hears_of_a_payment_that_lost_its_nonce(self):
        gate = Gate()
        self.relay.plan.append(gate)
        self.node("a", "--etcd", self.relay.url)
        line = "ledger send a -k alice.key --to carol.pub --amount 5 --wait 600 --json"
        sender = spawn([WATTLE, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        gate.wait()
        self.pay("b")
        self.once("b")
        gate.opened.set()
        output, errors = sender.communicate(timeout=PATIENCE)
        self.assertEqual((sender.returncode, json.loads(output)[0]["status"]), (2, "dropped"))
        self.assertRegex(errors, b"was dropped: replayed nonce; .* another node .* send it again")
        self.assertEqual(self.balances("a"), [MONEY - 1, MONEY + 1, MONEY])

    def test_an_unknown_outcome_is_settled_by_reading(self):
        for paid, step in enumerate(("drop", "lose"), 1):
            self.pay("a")
            self.relay.plan.append(step)
            events = self.once(f"a --etcd {self.relay.url}")
            own = [event["proposed"] for event in events if event["event"] == "block"]
            self.assertEqual(own, [step == "lose"])
            self.assertEqual(self.balances("a")[0], MONEY - paid)
            self.assertEqual(len(self.stored("entries/")), 1 + paid)

    def test_a_node_that_dies_after_its_append_does_not_repeat_it(self):
        self.pay("a")
        self.relay.plan.append("hang")
        node = self.node("a", "--etcd", self.relay.url)
        wait_for("the entry", lambda: len(self.stored("entries/")) == 2)
        node.kill()
        self.assertEqual(self.json("status a")["pending"], 1)
        self.once("a")
        status = self.json("status a")
        self.assertEqual((status["height"], status["pending"], status["log_entries"]), (1, 0, 2))

    def test_a_block_whose_chunk_was_removed_is_not_committed(self):
        self.pay("a", MANY // 2)
        node, gate = self.held_in("a", None)
        self.etcd.delete(max(self.stored("chunks/")))
        gate.opened.set()
        node.wait_for_transactions(MANY // 2)
        self.once("b")
        self.assertEqual(self.head("b"), self.head("a"))
        self.assertEqual(len(self.stored("entries/")), 2)


class Crashes(NodeCase):
    members = 3
    wallets = {"a": "alice", "b": "bob", "c": "carol"}

    def start_payments(self, count):
        """From all three nodes at once."""
        write("round.csv", b"bob.pub,1\n" * count)
        line = "ledger send {} -k {}.key --csv round.csv --wait 600 --json"
        return [
            spawn([WATTLE, *line.format(*each).split()], stdout=subprocess.PIPE)
            for each in self.wallets.items()
        ]

    def acknowledged(self, senders):
        receipts = []
        for sender in senders:
            receipts += json.loads(sender.communicate(timeout=5 * PATIENCE)[0])
            self.assertEqual(sender.returncode, 0)
        return [(each["block"], each["position"], each["id"]) for each in receipts]

    def test_no_acknowledged_transaction_is_lost_or_repeated(self):
        nodes = [self.node(folder, "--transactions", "4") for folder in self.wallets]
        receipts = self.acknowledged(self.start_payments(8))

        senders = self.start_payments(40)
        nodes[0].wait_for_transactions(len(receipts) + 1)
        leader = self.etcd.leader()
        self.etcd.kill(leader)
        receipts += self.acknowledged(senders)
        self.etcd.start(leader)

        nodes[0].kill()
        unawaited = self.pay("a", MANY // 2)
        with Relay(self.etcd.leader()) as relay:
            gate = Gate("lose")
            relay.plan += [None, gate]
            nodes[0].start("--etcd", relay.url)
            gate.wait()
            nodes[0].kill()
            gate.opened.set()
        self.assertEqual(self.chunk_places()[-1][0], len(self.stored("entries/")))
        senders = self.start_payments(20)
        receipts += self.acknowledged([senders.pop(1)])

        for node in nodes:
            node.kill()
        self.etcd.restart()
        for node in nodes:
            node.start()
        receipts += self.acknowledged(senders)

        total = len(receipts) + len(unawaited)
        wait_for("one head", lambda: len(set(map(self.head, self.wallets))) == 1)
        for node in nodes:
            node.stop()
        self.once("new")
        for folder in (*self.wallets, "new"):
            rows = query(folder, "SELECT height, position, lower(hex(id)) FROM transactions")
            self.assertEqual((len(rows), set(receipts) - set(rows)), (total, set()))
            self.assertEqual(self.balances(folder)[::2], [MONEY - 68 - MANY // 2, MONEY - 68])
            self.assertEqual(self.json(f"status {folder}")["log_refused"], 0)
            self.ledger(f"verify {folder}")
        hashes = [block["hash"] for block in self.json("blocks new")]
        self.assertEqual(set(self.chunk_places()), set(enumerate(hashes)))

    def test_without_a_quorum(self):
        self.once("a")
        node = self.node("b", "--etcd-timeout", "2", ready=False)

        def start_hastily():
            """A short time-out may also pass on a slow machine, with a quorum."""
            if node.process.poll() is not None:
                node.start("--etcd-timeout", "2")
            return node.events("ready")

        wait_for("the node", start_hastily)
        self.etcd.kill(*self.etcd.members[1:])
        self.addCleanup(self.etcd.start)
        self.once("a --etcd-timeout 1", status=2, says=["no quorum"])
        wait_for("a warning", lambda: "no quorum" in (self.json("status b")["node_trouble"] or ""))
        self.assertIn("no quorum", node.messages())
        says = ["not committed after 1 s", "no quorum", "do not send them again"]
        self.assertEqual(
            self.pay("b", more="--wait 1", status=2, says=says)[0]["status"], "pending"
        )
        self.etcd.start()
        node.wait_for_transactions(1)
        wait_for("the all-clear", lambda: self.json("status b")["node_trouble"] is None)


if __name__ == "__main__":
    unittest.main()
