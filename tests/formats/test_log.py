"""A log as etcd held it, and the database of a node that had read all of it.

Entries 0 to 3 are compact.blocks. Entry 4 is stray bytes, and entry 5 has Bob's payment of 5 to
Dave. His payment of 3 is in the node's queue.
"""

import base64
import json
import os
import unittest

from fixtures import running_etcd
from harness import read
from samples import LedgerSampleCase

ENTRY = b"/wattle/v1/ledgers/main/entries/%016x"


class Log(LedgerSampleCase):
    def place(self, folder):
        status = self.json(f"status {folder}")
        return [status[name] for name in ("log", "log_entries", "log_refused", "height", "pending")]

    def test_the_nodes_folder_keeps_its_place_and_can_leave(self):
        self.unpack("node")
        self.assertEqual(self.place("node"), ["main", 6, 1, 4, 1])
        self.refused("ledger seal node", "follows the log 'main'")
        self.wattle("ledger node node --leave")
        self.wattle("ledger seal node")
        self.assertEqual(self.balances("node"), [710, 48, 292])
        self.assertEqual(self.json("verify node")["height"], 5)

    def test_the_log_goes_on_and_a_new_node_reads_it(self):
        etcd = self.enterContext(running_etcd())
        os.environ.update(etcd.environment())
        # In this order chunks come before their entries, as they must.
        for key, value in sorted(json.loads(read("log.json")).items()):
            etcd.put(key.encode(), base64.b64decode(value))
        self.unpack("node")
        self.wattle("ledger node node --once")
        self.wattle("ledger node new --once", says=["refused entry 4"])
        for folder in ("node", "new"):
            self.assertEqual(self.place(folder), ["main", 7, 1, 5, 0])
            self.assertEqual(self.balances(folder), [710, 48, 292])
        etcd.put(ENTRY % 7, b"\2" + etcd.items(ENTRY % 6)[ENTRY % 6][1:])
        self.refused("ledger node node --once", "entry 7 is of a later version")
        self.assertEqual(self.place("node"), ["main", 7, 1, 5, 0])


unittest.main()
