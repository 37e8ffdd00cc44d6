"""Real restores of a snapshot, under the same names and URLs, with health probes after them."""

import json
import os
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from etcd import DEFAULT_TOKEN, HOST
from fixtures import running_etcd
from harness import WATTLE, read, write
from leaves import LMS
from relay import Relay
from signers import BoundCase, counter_fields, counter_key, counter_with


class RestoreCase(BoundCase):
    def lose_a_lease(self, token=None):
        """Restores a snapshot that lacks it, and returns how long the Raft log was."""
        snapshot = Path("snapshot.db").resolve()
        self.cluster.save_snapshot(snapshot)
        subprocess.run([WATTLE, "sign", "-k", "b.key", write("x", b"")], check=True)
        self.ledger.add(read("x.sig"))
        index = self.cluster.raft_index()
        self.cluster.restore_snapshot(snapshot, token)
        return index

    def advance_as_documented(self):
        seen = []
        for machine in ("state", "new"):
            self.move_to_machine(machine)
            seen.append(int(self.show_anyway()["seen_leaf"]))
        self.wattle(f"key advance b.key --to {max(seen)}")
        return max(seen)

    def assert_a_new_signer_stops(self):
        self.move_to_machine("new")
        Path("data.sig").unlink(missing_ok=True)
        self.assertEqual(self.show_anyway()["counter"], "restored")
        self.assert_stopped("restored", "restored from a snapshot")
        self.assertEqual(counter_fields(self.counter())["halt"], 2)


class Restore(RestoreCase):
    def setUp(self):
        super().setUp()
        self.cluster = self.enterContext(running_etcd())
        self.bind()

    def test_the_documented_procedure_twice(self):
        for expected in (3, 5):
            self.move_to_machine("state")
            self.cluster.probe_until(self.lose_a_lease() + 50)
            self.assert_a_new_signer_stops()
            self.assertEqual(self.advance_as_documented(), expected)
            self.assertEqual(self.sign("b.key"), expected)

    def test_with_the_old_token_the_marker_shows_it(self):
        before = self.cluster.call("maintenance/status", {})["header"]
        self.cluster.probe_until(self.lose_a_lease(self.cluster.token) + 50)
        self.assertEqual(self.cluster.call("maintenance/status", {})["header"], before)
        self.assert_a_new_signer_stops()
        self.assertEqual(self.advance_as_documented(), 3)
        self.assertEqual(self.sign("b.key"), 3)

    def test_with_the_old_token_and_an_election_the_short_log_shows_it(self):
        self.cluster.probe_until(60)
        self.sign("b.key")
        index = self.lose_a_lease(self.cluster.token)
        self.cluster.restart()
        # Other users' writes make the log longer than it ever was, which must hide nothing.
        while self.cluster.raft_index() < index + 10:
            self.cluster.put(b"other", b"work")
        self.assert_a_new_signer_stops()
        # Probes would hide it, had that signer not written it down.
        self.cluster.probe_until(2 * index + 20)
        self.assert_stopped("restored", "restored from a snapshot")

    def test_a_restart_is_no_restore(self):
        self.cluster.restart()
        with self.cluster.health_probes():
            self.assertEqual([self.sign("b.key") for _ in range(3)], [2, 3, 4])
        self.assertEqual(self.show("b.key")["counter"], "ready")

    def test_a_restore_between_a_signers_read_and_its_write(self):
        def meanwhile():
            self.cluster.probe_until(self.lose_a_lease(self.cluster.token) + 50)

        with Relay(self.cluster.members[0]) as relay:
            relay.plan = [meanwhile]
            line = f"sign -k b.key data -o - --etcd {relay.url}"
            elsewhere = {"XDG_STATE_HOME": os.path.abspath("new")}
            says = ["restored from a snapshot"]
            self.assertEqual(self.wattle(line, status=2, says=says, env=elsewhere), b"")

    def test_a_counter_does_not_move_to_the_default_token(self):
        self.lose_a_lease(DEFAULT_TOKEN)
        self.assert_a_new_signer_stops()
        self.refused("key advance b.key --to 3", "default cluster token")

    def test_a_counter_copied_to_another_cluster(self):
        with running_etcd() as other:
            for _ in range(40):
                other.put(b"other", b"work")
            line = f"sign -k b.key data --etcd {other.endpoints}"
            self.refused(line, "the counter is missing")
            other.put(self.counter_key, self.counter())
            self.refused(line, "restored from a snapshot, or copied")
        self.assertEqual(self.sign("b.key"), 2)


class DefaultToken(RestoreCase):
    def test_binding_is_refused(self):
        self.make(LMS)
        with running_etcd(3, token=DEFAULT_TOKEN) as cluster:
            line = f"key bind h.key -o b.key -n 9 --etcd {cluster.endpoints}"
            self.refused(line, "default cluster token", "--initial-cluster-token")
        self.assertEqual((os.path.exists("b.key"), self.sign()), (False, 0))

    def test_founders_that_were_replaced_under_the_same_urls(self):
        self.make(LMS)
        with running_etcd(token=DEFAULT_TOKEN) as cluster, Relay(cluster.members[0]) as relay:
            listed = cluster.call("cluster/member/list", {})
            listed["members"][0]["ID"] = "1"
            listed["members"].append({"ID": "2", "peerURLs": [f"http://{HOST}:1"]})
            relay.path, relay.plan = "/v3/cluster/member/list", [(200, json.dumps(listed).encode())]
            self.refused(f"key bind h.key -o b.key -n 9 --etcd {relay.url}", "default cluster")

    def test_a_key_that_the_release_bound_there_signs_is_guarded_and_can_move(self):
        self.cluster = self.enterContext(running_etcd(token=DEFAULT_TOKEN))
        self.make(LMS)
        with running_etcd() as other:
            self.wattle(f"key bind h.key -o b.key -n 20 --etcd {other.endpoints}")
            self.counter_key = counter_key("b.key")
            value = other.items(self.counter_key)[self.counter_key]
        # The release left the counter, and no marker.
        header = self.cluster.call("maintenance/status", {})["header"]
        here = {"cluster": int(header["cluster_id"]), "term": int(header["raft_term"])}
        self.cluster.put(
            self.counter_key, counter_with(value, index=self.cluster.raft_index(), **here)
        )
        self.enterContext(mock.patch.dict(os.environ, self.cluster.environment()))
        self.assertEqual(self.sign("b.key"), 0)
        self.assertIn("default cluster token", self.message)

        self.cluster.probe_until(self.lose_a_lease(DEFAULT_TOKEN) + 100)
        self.assert_a_new_signer_stops()
        self.assertEqual(self.advance_as_documented(), 2)

        self.move_to_machine("state")
        self.lose_a_lease()
        self.assertEqual(self.advance_as_documented(), 3)
        self.assertEqual((self.sign("b.key"), self.message), (3, ""))


if __name__ == "__main__":
    unittest.main()
