"""A real snapshot restore, under the same names and URLs, which keeps every id."""

import subprocess
import unittest
from pathlib import Path

from etcd import encode
from fixtures import running_etcd
from harness import WATTLE, write
from relay import Relay
from signers import BoundCase, counter_fields


class Restore(BoundCase):
    def setUp(self):
        super().setUp()
        self.cluster = self.enterContext(running_etcd())
        self.bind()
        for _ in range(20):
            self.cluster.put(b"other", b"work")
        self.sign("b.key")
        self.snapshot = Path("snapshot.db").resolve()

    def etcd_status(self):
        return self.cluster.call("maintenance/status", {})

    def test_a_signer_without_a_record_refuses_until_the_counter_is_advanced(self):
        self.cluster.save_snapshot(self.snapshot)
        before = self.etcd_status()
        self.assertEqual(self.sign("b.key"), 3)
        self.cluster.restore_snapshot(self.snapshot)
        after = self.etcd_status()
        for field in ("cluster_id", "member_id", "revision"):
            self.assertEqual(after["header"][field], before["header"][field])
        self.assertLess(int(after["raftIndex"]), int(before["raftIndex"]))

        # Other users' writes make the log longer than it ever was, which must hide nothing.
        while int(self.etcd_status()["raftIndex"]) < 2 * int(before["raftIndex"]):
            self.cluster.put(b"other", b"work")
        self.move_to_machine("new")
        self.assert_stopped("restored", "restored from a snapshot")

        # Entries that change nothing would hide it, had that signer not written it down.
        for _ in range(2 * int(before["raftIndex"])):
            self.cluster.call("kv/deleterange", {"key": encode(b"absent")})
        self.assert_stopped("restored", "restored from a snapshot")
        self.assertEqual(counter_fields(self.counter())["halt"], 2)

        self.move_to_machine("state")
        seen = self.show_anyway()["seen_leaf"]
        self.move_to_machine("new")
        self.wattle(f"key advance b.key --to {seen}")
        self.assertEqual(self.sign("b.key"), 4)
        self.move_to_machine("state")
        self.assertEqual(self.sign("b.key"), 5)

    def test_a_restore_between_a_signers_read_and_its_write(self):
        def meanwhile():
            self.cluster.save_snapshot(self.snapshot)
            subprocess.run([WATTLE, "sign", "-k", "b.key", write("x", b"")], check=True)
            self.cluster.restore_snapshot(self.snapshot)

        with Relay(self.cluster.members[0]) as relay:
            relay.plan = [meanwhile]
            line = f"sign -k b.key data -o - --etcd {relay.url}"
            self.assertEqual(self.wattle(line, status=2, says=["restored from a snapshot"]), b"")

    def test_a_counter_copied_to_another_cluster(self):
        with running_etcd() as other:
            for _ in range(40):
                other.put(b"other", b"work")
            line = f"sign -k b.key data --etcd {other.endpoints}"
            self.refused(line, "the counter is missing")
            other.put(self.counter_key, self.counter())
            self.refused(line, "restored from a snapshot, or copied")
        self.assertEqual(self.sign("b.key"), 3)


if __name__ == "__main__":
    unittest.main()
