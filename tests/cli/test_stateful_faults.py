"""Stateful keys under a kill or a failure at every call that changes the disk, and under rivals."""

import os
import shutil
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import run

from harness import WATTLE, read, write
from leaves import HSS, LMS, Ledger, StatefulCase, next_leaf_in

KINDS = ("kill", "once", "full")


class Faults(StatefulCase):
    def traced(self, line, **env):
        """Runs under faults.c, and returns its calls with paths relative to this folder."""
        log = Path("../calls").resolve()
        log.unlink(missing_ok=True)
        env.update(LD_PRELOAD=os.environ["WATTLE_FAULTS"], FAULT_LOG=str(log))
        self.wattle(line, status=None, env=env)
        calls = [text.split(" ", 1) for text in log.read_text().splitlines()]
        return [(call, os.path.relpath(path)) for call, path in calls]

    def setUp(self):
        super().setUp()
        os.mkdir("work")
        os.chdir("work")
        os.mkdir("out")
        write("data", b"image")
        self.move_to_machine("state")

    def after_each_fault(self, line):
        """Yields each kind and the calls made, every time from the files as they are now."""
        shutil.copytree(".", "../start")
        steps = len(self.traced(line))
        self.assertEqual(self.status, 0)
        self.assertGreater(steps, 10)
        for kind in KINDS:
            for step in range(1, steps + 1):
                os.chdir("..")
                shutil.rmtree("work")
                os.chdir(shutil.copytree("start", "work"))
                calls = self.traced(line, FAULT_KIND=kind, FAULT_AT=str(step))
                self.assertIn(self.status, (-signal.SIGKILL,) if kind == "kill" else (0, 2))
                yield kind, calls[:step]

    def test_both_files_are_durable_before_any_signature_is_written(self):
        self.make(LMS)
        write("out/a", b"a")
        write("out/b", b"b")
        calls = self.traced("sign -k h.key out/a out/b")
        first_output = next(i for i, (_, path) in enumerate(calls) if path.startswith("out"))
        changes = [call for call in calls if call[0] in ("write", "sync", "rename")]
        key_draft, record_draft, record = changes[0][1], changes[2][1], changes[6][1]
        expected = [
            ("write", key_draft),
            ("sync", key_draft),
            ("write", record_draft),
            ("sync", record_draft),
            ("rename", "h.key"),
            ("sync", "."),
            ("rename", record),
            ("sync", "state/wattle/records"),
            ("write", f"{record}.log"),
        ]
        self.assertEqual([call for call in calls[:first_output] if call in changes][:9], expected)
        self.assertEqual(calls.count(("sync", f"{record}.log")), 1)
        self.assertEqual(calls.count(("rename", "h.key")), 1)

    def test_whatever_takes_a_name_is_synced_before_and_its_folder_after(self):
        for line, named in (
            (f"keygen -s {LMS} -o h", {"h.key", "state", "state/wattle/records"}),
            ("key split h.key -o out/share --count 10", {"h.key", "out/share"}),
            ("key convert h.key -o h.key --force", {"h.key"}),
        ):
            calls = self.traced(line)
            self.assertEqual(self.status, 0)
            unsynced = set()
            for call, path in calls:
                if call == "sync":
                    unsynced.discard(path)
                elif call == "write":
                    unsynced.add(path)
                elif call in ("rename", "link", "mkdir"):
                    self.assertEqual(unsynced, set(), f"{line}: {call} {path}")
                    unsynced.add(os.path.dirname(path) or ".")
                    named.discard(path)
            self.assertEqual((unsynced, named), (set(), set()), line)

    def test_signing(self):
        self.make(HSS)
        earlier = [write(f"../f{i}", b"") for i in range(31)]
        self.wattle("sign -k h.key", *earlier)
        names = [write(f"out/{name}", name.encode()) for name in "ab"]
        # Leaves 31 and 32: the second needs a new lower tree and a signature over it.
        uppers = {}
        for kind, calls in self.after_each_fault(f"sign -k h.key {' '.join(names)}"):
            signed = [name for name in names if os.path.exists(f"{name}.sig")]
            self.assertTrue(self.status != 0 or signed == names)
            began = any(path.startswith("out") for _, path in calls)
            self.assertIn(next_leaf_in("h.key"), (33,) if began else (31, 33))
            if calls[-1][0] == "sync" and not began:
                self.assertEqual(signed, [])
            if kind == "full" and ("rename", "h.key") not in calls and not signed:
                self.assertEqual(next_leaf_in("h.key"), 31)
            self.ledger = Ledger(HSS)
            self.ledger.seen = uppers
            for name in signed:
                self.wattle("verify -p h.pub", name)
            for name in [earlier[-1], *signed]:
                self.ledger.add(read(f"{name}.sig"))
            self.assertIn(self.sign(), (31, 33))
            self.assertEqual(self.message, "")
            drafts = [path for path in Path().glob(".*") if b"statekey" in read(path)]
            self.assertEqual(drafts, [])

    def test_splitting(self):
        self.make(LMS)
        backup = read("h.key")
        for _ in self.after_each_fault("key split h.key -o out/share --count 10"):
            self.assertTrue(self.status != 0 or os.path.exists("out/share"))
            self.ledger = Ledger(LMS)
            if any(b"statekey" in read(path) for path in Path("out").iterdir()):
                self.assertEqual(next_leaf_in("h.key"), 10)
                write("h.key", backup)
                self.assertEqual(self.sign(), 10)
            else:
                self.assertIn(self.sign(), (0, 10))
            if os.path.exists("out/share"):
                self.assertEqual(self.sign("out/share"), 0)

    def test_rewriting_the_secret(self):
        self.make(LMS)
        self.sign()
        key = read("h.key")
        line = "key convert h.key -o h.key --force"
        for kind in KINDS:
            for step in range(1, len(self.traced(line)) + 1):
                self.traced(line, FAULT_KIND=kind, FAULT_AT=str(step))
                self.assertEqual(read("h.key"), key)

    def test_generating(self):
        for _ in self.after_each_fault(f"keygen -s {LMS} -o h"):
            self.assertTrue(self.status != 0 or os.path.exists("h.pub"))
            if os.path.exists("h.key"):
                told = self.status != 0 or "record" in self.message
                if not self.show("h.key")["has_record"]:
                    self.assertTrue(told)
                    self.wattle("key adopt h.key --only-copy")
                self.wattle("sign -k h.key data")
                self.wattle(f"verify -p {'h.pub' if os.path.exists('h.pub') else 'h.key'} data")
            else:
                self.assertFalse(os.path.exists("h.pub"))

    def test_a_file_system_without_hard_links(self):
        self.make(LMS)
        self.traced("key split h.key -o out/share --count 2", FAULT_NO_LINKS="1")
        self.assertEqual((self.status, self.sign("out/share"), self.sign()), (0, 0, 2))

    def test_eight_processes_at_once(self):
        self.make(HSS)
        shutil.copy("h.key", "copy.key")
        os.symlink("h.key", "link.key")

        def sign(key):
            line = [WATTLE, "sign", "-k", key, "data", "-o", "-"]
            return run(line, capture_output=True, check=True).stdout

        keys = ["h.key", "h.key", "link.key", "copy.key"] * 30
        with ThreadPoolExecutor(8) as pool:
            signatures = list(pool.map(sign, keys))
        self.assertEqual(sorted(map(self.ledger.add, signatures)), list(range(len(keys))))
        names = [write(f"out/{i}", read("data")) for i in range(len(keys))]
        for i, signature in enumerate(signatures):
            write(f"out/{i}.sig", signature)
        self.wattle("verify -p h.pub", *names)


unittest.main()
