"""Four signers on one key and three members, while members, signers and key files come and go."""

import base64
import itertools
import os
import shutil
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from etcd import wait_for
from fixtures import running_etcd
from harness import write
from signers import BoundCase, LineSigner, number

SCHEME = "LMS-SHA256_192-H15-W2"
SIGNATURES = 10_000
POOLS = (["--pool", "0"], ["--pool", "48"], ["--pool", "128"], [])


class Team:
    """Keeps four signers busy, each on a machine of its own, and starts again any that ends."""

    def __init__(self):
        self.signed = [[] for _ in POOLS]
        self.signers = [None for _ in POOLS]
        self.messages = []
        self.allowed = 0
        self.done = False
        self.changed = threading.Condition()

    def may_go_on(self, index):
        with self.changed:
            self.changed.wait_for(lambda: self.done or len(self.signed[index]) < self.allowed)
        return not self.done

    def allow(self, count=0, done=False):
        with self.changed:
            self.allowed, self.done = count, done
            self.changed.notify_all()

    def work(self, index):
        lines = (b"%d %d" % (index, n) for n in itertools.count())
        while not self.done:
            signer = self.signers[index] = LineSigner(
                f"m{index}/b.key",
                *POOLS[index],
                XDG_STATE_HOME=os.path.abspath(f"m{index}/state"),
                WATTLE_ETCD_TIMEOUT="6",
            )
            while self.may_go_on(index):
                batch = list(itertools.islice(lines, 50))
                signatures = signer.sign(batch)
                self.signed[index] += zip(batch, signatures, strict=False)
                if len(signatures) < len(batch):
                    break
            self.messages += signer.finish()[1].splitlines()

    def alarms(self):
        """None of these faults may make a signer distrust the counter."""
        return [text for text in self.messages if "key advance" in text]

    def reach(self, count):
        """Returns when each has signed that many, while some have more to do."""
        self.allow(count + 200)
        wait_for(
            f"{count} signatures each",
            lambda: min(map(len, self.signed)) >= count or self.alarms(),
        )
        assert not self.alarms(), self.alarms()
        self.allow(count + 500)


class Faults(BoundCase):
    def setUp(self):
        super().setUp()
        flags = ["--heartbeat-interval=50", "--election-timeout=500"]
        self.cluster = self.enterContext(running_etcd(3, flags=flags))

    def inject_faults(self, team):
        team.reach(300)
        shutil.copytree("m0", "backup", ignore=shutil.ignore_patterns(".*"))
        leader = self.cluster.leader()
        self.cluster.kill(leader)
        team.reach(1050)
        self.cluster.start(leader)
        self.cluster.kill()
        for signer in team.signers[1:3]:
            signer.process.kill()
        self.cluster.start()
        team.reach(1800)
        # The key file and the signer's record go back together, as with a restored home directory.
        for folder, _, names in os.walk("backup"):
            for name in names:
                os.replace(f"{folder}/{name}", f"{folder.replace('backup', 'm0', 1)}/{name}")
        team.signers[0].process.kill()
        team.reach(SIGNATURES // len(POOLS))

    def check_without_a_quorum(self):
        """Returns the leaves that a signer held when the quorum went."""
        signer = None

        def lease():
            nonlocal signer
            signer = LineSigner("b.key", "--pool", "16", WATTLE_ETCD_TIMEOUT="1")
            signatures = signer.sign([b"first"])
            if not signatures:
                signer.finish()
            return signatures

        signatures = wait_for("a lease within a second", lease)
        self.cluster.kill(*self.cluster.members[1:])
        started = time.monotonic()
        signatures += signer.sign([b"more"] * 40)
        status, message = signer.finish()
        self.assertLess(time.monotonic() - started, 60)
        self.assertEqual(status, 2)
        self.assertIn(len(signatures), (16, 17))
        self.assertIn("etcd is out of reach or has no quorum", message)
        self.assertIn(f"line {len(signatures) + 1} and any after it were not signed", message)
        self.refused("sign -k b.key data --etcd-timeout 1", "has no quorum", "gave up after 1 s")
        return [number(signature[:4]) for signature in signatures]

    def test_no_leaf_signs_twice(self):
        self.make(SCHEME)
        shutil.copy("h.key", "before-binding.key")
        self.wattle(f"key bind h.key -o b.key --count 30000 --etcd {self.cluster.endpoints}")
        for index in range(len(POOLS)):
            os.mkdir(f"m{index}")
            for name in os.listdir():
                if name.startswith("b.key"):
                    shutil.copy(name, f"m{index}")
        team = Team()
        with ThreadPoolExecutor(len(POOLS)) as threads:
            workers = [threads.submit(team.work, index) for index in range(len(POOLS))]
            try:
                self.inject_faults(team)
            finally:
                team.allow(done=True)
            for worker in workers:
                worker.result()

        signed = [pair for pairs in team.signed for pair in pairs]
        self.assertGreaterEqual(len(signed), SIGNATURES)
        write("lines", b"".join(line + b"\n" for line, _ in signed))
        write(
            "signatures", b"".join(base64.b64encode(signature) + b"\n" for _, signature in signed)
        )
        self.wattle("verify -p h.pub --lines lines --signature signatures -q")
        self.assertEqual(team.alarms(), [])

        leaves = [number(signature[:4]) for _, signature in signed]
        self.assertLess(max(leaves), int(self.show("b.key")["next_leaf"]))
        leaves += self.check_without_a_quorum()
        self.assertEqual(len(set(leaves)), len(leaves))
        shutil.copy("before-binding.key", "h.key")
        self.assertEqual(number(self.wattle("sign -k h.key data -o -")[:4]), 30000)


if __name__ == "__main__":
    unittest.main()
