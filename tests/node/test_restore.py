"""Real restores of etcd under running health probes, and other signs of another history."""

import os
import sqlite3
import subprocess
import unittest
from contextlib import closing
from dataclasses import replace

import model
from etcd import DEFAULT_TOKEN, PATIENCE, spawn
from fixtures import running_etcd
from harness import WATTLE
from relay import Gate, Relay
from replicas import MONEY, NodeCase

MOST = MONEY * 9 // 10


class HistoryCase(NodeCase):
    @property
    def epoch_key(self):
        return f"/wattle/v1/epochs/{self.log}".encode()

    def assert_stops(self, folder, sign):
        before = self.stored()
        self.once(folder, status=2, says=["another history", sign, "--accept-history"])
        self.assertIn(sign, self.json(f"status {folder}")["node_trouble"])
        self.assertTrue(self.stored() == before)

    def accept(self, folder, **options):
        self.once(f"{folder} --accept-history", **options)

    def restore(self, token=None):
        """With a Raft log that is longer than it was before."""
        index = self.etcd.raft_index()
        self.etcd.restore_snapshot("snapshot", token)
        self.etcd.probe_until(index + 20)

    def check_the_lagging_node(self, token, sign):
        self.pay("a", amount=MOST)
        self.once("a")
        self.restore(token)
        self.pay("b", to="carol", amount=MOST)
        self.assert_stops("b", sign)
        self.assert_stops("b", sign)
        self.once("new", status=2, says=["another history"])
        self.once("a", status=2, says=["another history"])
        for folder in ("b", "a", "new"):
            self.accept(folder)
        dropped = [event["reason"] for event in self.once("b") if event["event"] == "dropped"]
        self.assertEqual(dropped, ["replayed nonce"])
        self.pay("b", who="carol")
        for folder in ("b", "a", "new"):
            self.once(folder)
            self.assertEqual(self.balances(folder), [MONEY - MOST, MONEY + MOST + 1, MONEY - 1])
            self.assertIsNone(self.json(f"status {folder}")["node_trouble"])


class Restores(HistoryCase):
    def setUp(self):
        super().setUp()
        self.enterContext(self.etcd.health_probes())
        self.once("a")
        self.once("b")
        self.etcd.save_snapshot("snapshot")

    def test_a_lagging_node_does_not_pay_again_under_a_new_token(self):
        self.check_the_lagging_node(None, "etcd was restored, or is another cluster")

    def test_a_write_that_is_held_up_across_a_restore(self):
        """`a` appends entry 2, while the restored etcd gets another entry 1 from `b`."""
        self.pay("a")
        self.once("a")
        gate = Gate()
        with Relay(self.etcd.members[0]) as relay:
            relay.plan.append(gate)
            node = self.node("a", "--etcd", relay.url)
            self.pay("a")
            gate.wait()
            epoch = self.etcd.items(self.epoch_key)
            self.restore(self.etcd.token)
            # As a node of release 0.1.0 would, which leaves the epoch as it is.
            self.append(1, self.chain.seal(self.chain.payment(self.alice, self.carol, 5, 0)))
            self.assertEqual(self.etcd.items(self.epoch_key), epoch)
            gate.opened.set()
            self.assertEqual(node.process.wait(PATIENCE), 2)
        self.assertIn("another history", node.messages())
        self.assertEqual(len(self.stored("entries/")), 2)
        self.assertEqual([self.json("status a")[name] for name in ("height", "pending")], [1, 1])
        self.accept("a", status=1, says=["block 1: conflicting block"])

    def test_a_write_that_a_restored_etcd_takes_is_not_acknowledged(self):
        gate = Gate()
        with Relay(self.etcd.members[0]) as relay:
            relay.plan.append(gate)
            node = self.node("b", "--etcd", relay.url)
            line = f"ledger send b -k alice.key --to carol.pub --amount {MOST} --wait 600"
            sender = spawn([WATTLE, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            self.addCleanup(sender.communicate)
            self.addCleanup(sender.kill)
            gate.wait()
            self.pay("a", amount=MOST)
            self.once("a")
            self.restore()
            gate.opened.set()
            self.assertEqual(node.process.wait(PATIENCE), 2)
        self.assertEqual(len(self.stored("entries/")), 2)
        self.assertEqual(self.json("status b")["height"], 0)
        self.assertNotEqual(sender.poll(), 0)

    def test_leaving_and_joining_accepts_a_restore_too(self):
        self.pay("a", 2)
        self.once("a --transactions 1")
        self.restore()
        for folder in "ab":
            self.ledger(f"node {folder} --leave")
            self.once(folder)
        self.once("c")
        self.assertEqual(self.balances("c"), [MONEY - 2, MONEY + 2, MONEY])


class OldToken(HistoryCase):
    def test_a_lagging_node_does_not_pay_again_under_the_default_token(self):
        self.etcd = self.enterContext(running_etcd(token=DEFAULT_TOKEN))
        os.environ.update(self.etcd.environment())
        self.enterContext(self.etcd.health_probes())
        self.once("a", says=["default cluster token"])
        self.once("b")
        self.etcd.save_snapshot("snapshot")
        self.check_the_lagging_node(DEFAULT_TOKEN, "etcd was restored from a snapshot")


class Signs(HistoryCase):
    def test_the_epoch_is_as_documented(self):
        self.once("a")
        cluster = int(self.etcd.call("maintenance/status", {})["header"]["cluster_id"])
        value = self.etcd.items(self.epoch_key)[self.epoch_key]
        self.assertEqual(value[:-8], b"\1wattle-epoch\0" + model.number(cluster, 8))
        self.etcd.put(self.epoch_key, b"\2" + value[1:])
        self.once("a --accept-history", status=2, says=["epoch is of a later version"])

    def test_a_restart_is_no_sign(self):
        node = self.node("a")
        self.etcd.restart()
        self.assertEqual(self.pay("a", more="--wait 600")[0]["status"], "sealed")
        node.stop()
        self.once("b")

    def test_a_node_that_finds_a_loss_stops_one_that_cannot(self):
        self.once("a")
        self.once("b")
        self.pay("a")
        self.once("a")
        self.etcd.delete(self.entry_key(1))
        self.assert_stops("a", "entry 1, which this node has read, is gone")
        self.pay("b", to="carol")
        self.assert_stops("b", "a node has found that etcd was rolled back")

    def test_a_block_that_builds_on_another_history(self):
        self.once("a")
        good = self.chain.seal(self.chain.payment(self.alice, self.bob, 1, 0))
        for number, block, reason in (
            (1, replace(good, parent=bytes(range(32))), "wrong parent"),
            (2, replace(good, height=5), "wrong height"),
        ):
            self.append(number, block)
            self.assert_stops("a", f"entry {number} builds on other blocks ({reason}")
            self.accept("a", says=[f"refused entry {number}"])
        self.pay("a")
        self.once("a")
        self.assertEqual(self.json("status a")["height"], 1)
        # As release 0.1.0 would have left the folder.
        with closing(sqlite3.connect("a/ledger.db")) as database:
            database.executescript("DROP TABLE replica_history")
        self.assert_stops("a", "has passed entries that build on other blocks")


if __name__ == "__main__":
    unittest.main()
