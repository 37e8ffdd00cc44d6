"""What the nodes' tests share, with the log's format as docs/formats/ledger.md gives it."""

import contextlib
import json
import os
from pathlib import Path

import model
from etcd import encode
from fixtures import running_etcd
from harness import WATTLE, write
from ledgers import LedgerCase
from nodes import Node

CHUNK_BYTES = 2**20 - 1
MONEY = 10**6
# Payments of ML-DSA-44 that make a block of three chunks.
MANY = 900


def entry_of(block, version=1):
    fields = model.number(block.height, 8) + block.hash + model.number(len(bytes(block)), 4)
    return bytes([version]) + b"wattle-entry" + fields


class NodeCase(LedgerCase):
    """One etcd for the class. Each test has a log of its own, and a new ledger in `a`."""

    members, flags = 1, ()

    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.etcd = stack.enter_context(running_etcd(cls.members, flags=cls.flags))

    def setUp(self):
        super().setUp()
        os.environ.update(self.etcd.environment())
        self.log = self._testMethodName[-60:]
        self.prefix = f"/wattle/v1/ledgers/{self.log}/"
        self.chain = model.Chain([(key.id, MONEY) for key in (self.alice, self.bob, self.carol)])
        self.ledger("import a -", input=self.chain.export())

    def node(self, folder, *options, ready=True):
        node = Node(WATTLE, Path(folder).absolute(), os.environ)
        node.command += ["--log", self.log]
        self.addCleanup(node.kill)
        node.start(*options)
        if ready:
            node.wait_until_ready()
        return node

    def once(self, line, **options):
        """The events of a single run."""
        output = self.ledger(f"node {line} --once --json --log {self.log}", **options)
        return [json.loads(each) for each in output.splitlines()]

    def pay(self, folder, count=1, who="alice", to="bob", amount=1, more="", **options):
        write("payments.csv", f"{to}.pub,{amount}\n".encode() * count)
        return self.json(f"send {folder} -k {who}.key --csv payments.csv {more}", **options)

    def head(self, folder):
        return self.json(f"status {folder}")["head"]

    def entry_key(self, number):
        return f"{self.prefix}entries/{number:016x}".encode()

    def chunks_of(self, number, block):
        data, stem = bytes(block), f"{self.prefix}chunks/{number:016x}/{block.hash.hex()}"
        return {
            f"{stem}/{i:02x}".encode(): b"\1" + data[at : at + CHUNK_BYTES]
            for i, at in enumerate(range(0, len(data), CHUNK_BYTES))
        }

    def create(self, items):
        """Writes each key once, however often the request has to be sent."""
        for key, value in items.items():
            put = {"request_put": {"key": encode(key), "value": encode(value)}}
            missing = {"key": encode(key), "target": "VERSION", "version": 0}
            self.etcd.call("kv/txn", {"compare": [missing], "success": [put]})

    def append(self, number, block):
        self.create({**self.chunks_of(number, block), self.entry_key(number): entry_of(block)})

    def stored(self, part=""):
        return self.etcd.items((self.prefix + part).encode())

    def chunk_places(self):
        """The entry's number and the block's hash in each chunk's key."""
        places = [key.decode().split("/")[-3:-1] for key in self.stored("chunks/")]
        return [(int(number, 16), block) for number, block in places]
