"""What nodes write to etcd, and what they make of what they find there."""

import copy
import json
import shutil
import unittest
from base64 import b64decode
from dataclasses import replace

import model
from etcd import HOST, Tls, encode, etcdctl
from fixtures import running_etcd
from ledgers import query
from relay import Relay
from replicas import MANY, MONEY, NodeCase, entry_of
from test_tls import certify

PATIENT_ETCDCTL = ["--dial-timeout=100s", "--command-timeout=100s"]


def refusals(events):
    return [(event["entry"], event["reason"]) for event in events if event["event"] == "refused"]


class Log(NodeCase):
    def next_block(self, amount=1):
        """Valid, but not added to the model's chain."""
        nonce = self.chain.accounts[self.alice.id][2]
        twin = copy.copy(self.chain)
        twin.blocks, twin.accounts = list(twin.blocks), copy.deepcopy(twin.accounts)
        return twin.seal(twin.payment(self.alice, self.bob, amount, nonce))

    def grow(self, count):
        for _ in range(count):
            nonce = self.chain.accounts[self.alice.id][2]
            self.chain.seal(self.chain.payment(self.alice, self.bob, 1, nonce))

    def test_keys_and_values_are_as_documented(self):
        self.pay("a", MANY)
        self.once("a")
        blocks = [self.chain.blocks[0]]
        header, body = query("a", "SELECT header, body FROM blocks WHERE height = 1")[0]
        roots = header[10:42], header[42:74], header[74:106]
        blocks.append(model.Block(1, *roots, MANY, 3, body))
        expected = {self.entry_key(i): entry_of(block) for i, block in enumerate(blocks)}
        expected |= self.chunks_of(0, blocks[0]) | self.chunks_of(1, blocks[1])
        self.assertTrue(self.stored() == expected)
        self.assertEqual(sorted(map(len, expected.values()))[-2:], [2**20] * 2)
        self.once("b")
        self.assertEqual(self.balances("b"), [MONEY - MANY, MONEY + MANY, MONEY])

    def test_a_ledger_with_a_past_starts_a_log_and_others_catch_up_in_pages(self):
        self.grow(4)
        self.ledger("import behind -", input=self.chain.export())
        self.grow(30)
        self.ledger("import a -", input=self.chain.export())
        self.once("a")
        for folder, first in (("new", 1), ("behind", 5)):
            heights = [event["height"] for event in self.once(folder) if event["event"] == "block"]
            self.assertEqual(heights, list(range(first, 35)))
            self.assertEqual(self.head(folder), self.chain.blocks[-1].hash.hex())

    def test_catching_up_makes_etcd_count_each_entry_a_few_times(self):
        self.once("a")
        self.grow(150)
        for height, block in enumerate(self.chain.blocks[1:], 1):
            self.append(height, block)
        keys = sorted(self.stored())
        with Relay(self.etcd.members[0]) as relay:
            self.once(f"new --etcd {relay.url}")
        asked = [json.loads(body) for body in relay.bodies if b"range_end" in body]
        bounds = [[b64decode(each[name]) for name in ("key", "range_end")] for each in asked]
        counted = sum(first <= key < end for first, end in bounds for key in keys)
        self.assertEqual(self.head("new"), self.chain.blocks[-1].hash.hex())
        self.assertLess(counted, 5 * 150)

    def test_a_gap_wider_than_a_page_is_found(self):
        self.grow(20)
        self.ledger("import a -", input=self.chain.export())
        self.once("a")
        self.append(90, self.next_block())
        self.once("b", status=2, says=["is damaged", "where entry 21 belongs"])

    def test_invalid_entries_are_refused_alike_and_the_chain_goes_on(self):
        self.once("a")
        watching = self.node("watching")
        good, late = self.next_block(), self.next_block(2)
        forged = replace(
            good, body=good.body[:-100] + bytes([good.body[-100] ^ 1]) + good.body[-99:]
        )
        huge = entry_of(good)[:-4] + model.number(2**26 + 1, 4)
        self.append(1, forged)
        self.create({**self.chunks_of(2, good), self.entry_key(2): b"not an entry"})
        self.create({self.entry_key(3): entry_of(good)})
        self.create({self.entry_key(4): entry_of(late)})
        self.create({self.entry_key(5): huge})
        self.create({key: value[:-1] for key, value in self.chunks_of(6, good).items()})
        self.create({self.entry_key(6): entry_of(good)})
        self.create(dict.fromkeys(self.chunks_of(7, good), b"\1" + bytes(late)))
        self.create({self.entry_key(7): entry_of(good)})
        self.append(8, replace(good, state_root=bytes(32)))
        self.create(self.chunks_of(4, late))
        reasons = ["bad signature", "bad entry", "missing chunks", "missing chunks", "bad entry"]
        expected = list(enumerate([*reasons, "missing chunks", "bad entry", "wrong state root"], 1))

        self.pay("a", amount=7)
        told = f"refused entry 1 of the log '{self.log}', transaction 0: bad signature"
        self.assertEqual(refusals(self.once("a", says=[told])), expected)
        self.assertEqual(refusals(self.once("new")), expected)
        watching.wait_for_transactions(1)
        self.assertEqual(refusals(watching.events("refused")), expected)
        for folder in ("a", "new", "watching"):
            self.assertEqual(self.balances(folder), [MONEY - 7, MONEY + 7, MONEY])
            status = self.json(f"status {folder}")
            self.assertEqual((status["log_entries"], status["log_refused"]), (10, 8))
        self.assertNotIn(2, [number for number, _ in self.chunk_places()])
        self.ledger("export a -o blocks")
        self.ledger("import imported blocks")
        self.pay("imported")
        self.once("imported")
        self.once("a")
        self.assertEqual(self.balances("a"), [MONEY - 8, MONEY + 8, MONEY])

    def test_orphans_stay_while_they_may_count_and_then_go(self):
        self.once("a")
        slow, abandoned = self.next_block(1), self.next_block(2)
        self.create(self.chunks_of(1, slow))
        self.once("a")
        self.create({self.entry_key(1): entry_of(slow)})
        self.once("a")
        self.assertEqual(self.head("a"), slow.hash.hex())
        for filler in (b"\0", b"\xff"):
            stem = f"{self.prefix}chunks/{2:016x}/{(filler * 32).hex()}/00"
            self.create({stem.encode(): b"\1", **self.chunks_of(2, abandoned)})
        self.pay("a")
        self.once("a")
        expected = [(0, self.chain.id.hex()), (1, slow.hash.hex()), (2, self.head("a"))]
        self.assertEqual(self.chunk_places(), expected)

    def test_seal_and_import_cannot_fork_a_node(self):
        self.once("a")
        self.pay("a", says=["no node is running"])
        self.unchanged("seal a", "would fork", folder="a")
        self.ledger("import a -", input=self.chain.export())
        self.grow(1)
        self.unchanged("import a -", "would fork", folder="a", input=self.chain.export())
        self.unchanged("node a --log other", f"follows the log '{self.log}'", folder="a")
        running = self.node("a")
        for option in ("--once", "--leave"):
            self.ledger(f"node a {option}", status=2, says=["a node is running"])
        running.wait_for_transactions(1)
        self.assertTrue(self.json("status a")["node_running"])
        self.assertEqual(running.stop()["height"], 1)
        self.ledger("node a --leave")
        self.pay("a")
        self.assertEqual(self.json("seal a")["block"]["height"], 2)
        self.assertIsNone(self.json("status a")["log"])

    def test_a_folder_that_has_forked_or_is_of_another_chain(self):
        shutil.copytree("a", "forked")
        self.pay("a")
        self.once("a")
        self.pay("forked", amount=2)
        self.ledger("seal forked")
        self.ledger("init other alice.pub=1")
        before = self.stored()
        for _ in range(2):
            self.once("forked", status=1, says=["block 1: conflicting block"])
        self.once("other", status=1, says=["another chain", self.chain.id.hex()])
        self.assertEqual(self.stored(), before)
        self.ledger("seal other")

    def test_a_damaged_log_stops_a_node(self):
        self.grow(3)
        self.ledger("import a -", input=self.chain.export())
        self.once("a")
        self.etcd.delete(self.entry_key(2))
        self.once("b", status=2, says=["is damaged", "where entry 2 belongs"])
        self.append(2, self.chain.blocks[2])
        self.etcd.delete(*self.chunks_of(1, self.chain.blocks[1]))
        self.once("c", status=2, says=["entry 2 builds on block 1, whose chunks are gone"])
        self.etcd.put(self.entry_key(3), entry_of(self.chain.blocks[3]))
        self.once("a", status=2, says=["entry 3 was overwritten"])
        self.etcd.delete(self.entry_key(3))
        self.append(3, self.next_block())
        self.once("a", status=2, says=["rolled back or replaced", "now another"])

    def test_what_this_build_cannot_judge_is_status_2(self):
        self.once("a")
        self.create({self.entry_key(1): entry_of(self.next_block(), version=2)})
        self.once("a", status=2, says=["entry 1 is of a later version"])
        self.assertEqual(self.json("status a")["log_refused"], 0)
        self.log, self.prefix = "future", "/wattle/v1/ledgers/future/"
        future = model.Chain([(self.alice.id, 9)], schemes={**model.NUMBERS, "Future-9": 0x01FE})
        self.append(0, future.blocks[0])
        self.once("b", status=2, says=["permits Future-9, which this build of Wattle lacks"])

    def test_pruning_and_compaction(self):
        self.once("a")
        self.once("late")
        self.pay("late", who="carol")
        self.pay("a", 5)
        self.once("a --transactions 1 --keep 2")
        revision = self.etcd.call("kv/range", {"key": encode(b"x")})["header"]["revision"]
        self.etcd.request(self.etcd.leader(), "kv/compaction", {"revision": revision})
        self.assertEqual([number for number, _ in self.chunk_places()], [4, 5])
        for folder in ("new", "late"):
            self.once(folder, status=2, says=["it was pruned", "wattle ledger export"])
        self.ledger("export a -o blocks --last 3")
        self.ledger("node late --leave")
        self.ledger("import late blocks")
        self.once("late")
        self.once("a")
        self.assertEqual(self.balances("a"), [MONEY - 5, MONEY + 6, MONEY - 1])

    def test_tls_with_a_client_certificate(self):
        authority, _ = certify("ca")
        tls = Tls(authority, *certify("server", "ca", address=HOST), *certify("client", "ca"))
        with running_etcd(tls=tls) as guarded:
            where = f"--etcd {guarded.endpoints} --etcd-cacert {authority}"
            self.pay("a")
            self.once(f"a {where}", status=2, says=["TLS: "])
            self.once(f"a {where} --etcd-cert {tls.client_cert} --etcd-key {tls.client_key}")
            self.assertIn(self.entry_key(1), guarded.items())

    def test_mistakes(self):
        for line, says in (
            ("node", "missing DIR"),
            ("node a b", "one argument too many"),
            ("node a --log x/y", "--log takes"),
            ("node a --keep 1", "--keep"),
            ("node nowhere --log unused", "etcd has no log 'unused'"),
            ("send a -k alice.key --to bob.pub --amount 1 --wait 0", "--wait"),
        ):
            self.unchanged(line, says, folder="a")
        self.unchanged("node a", "--etcd", folder="a", env={"WATTLE_ETCD": ""})


class Operations(NodeCase):
    flags = ["--quota-backend-bytes=1500000"]

    def test_when_the_quota_is_used_up_pruning_makes_room(self):
        self.pay("a", MANY)
        self.once("a --transactions 50", status=2, says=["storage quota"])
        self.assertGreater(self.json("status a")["pending"], 0)
        self.once("b")
        for _ in range(MANY // 50):
            self.once("b --keep 2")
            self.assertEqual(self.chunk_places()[0][0], self.json("status b")["log_entries"] - 2)
            revision = self.etcd.call("kv/range", {"key": encode(b"x")})["header"]["revision"]
            for words in (["compact", "--physical", revision], ["defrag"], ["alarm", "disarm"]):
                etcdctl(*words, f"--endpoints={self.etcd.endpoints}", *PATIENT_ETCDCTL)
            self.once("a --transactions 50", status=None)
            if self.status == 0:
                break
            self.assertIn("storage quota", self.message)
        self.once("b")
        self.assertEqual(self.balances("b")[0], MONEY - MANY)


if __name__ == "__main__":
    unittest.main()
