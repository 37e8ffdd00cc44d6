"""No leaf, and no entry of a pool, is used twice."""

import copy
import io
import multiprocessing
import os
import pickle
import shutil
import signal
import warnings
from pathlib import Path

import wattle
from support import LMS, Case


def leaf(signature):
    return int.from_bytes(signature[:4], "big")


def in_children(work, count=3):
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    children = [context.Process(target=lambda: results.put(work())) for _ in range(count)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside a pool's thread
        for child in children:
            child.start()
    for child in children:
        child.join()
    found = [results.get() for child in children if child.exitcode == 0]
    results.close()
    return found


class Stateful(Case):
    def setUp(self):
        super().setUp()
        self.key = wattle.generate(LMS, "key")

    def test_it_counts_to_the_end(self):
        self.key.split("share", 29)
        os.mkdir("elsewhere")
        os.chdir("elsewhere")
        self.refused(TypeError, "binary mode", self.key.sign, io.StringIO("costs no leaf"))
        self.refused(wattle.KeyExhausted, "too few", self.key.reserve, 4)
        self.assertEqual([leaf(self.key.sign(b"")) for _ in range(3)], [29, 30, 31])
        self.refused(wattle.KeyExhausted, "too few", self.key.sign, b"")
        self.assertEqual((self.key.remaining(), wattle.load("../share").remaining()), (0, 29))

    def test_it_has_no_copies(self):
        for copier in (copy.copy, copy.deepcopy, pickle.dumps):
            self.refused(TypeError, "cannot be pickled or copied", copier, self.key)
        for export in (
            self.key.private_bytes,
            self.key.private_bytes_raw,
            self.key.private_bytes_expanded,
            lambda: self.key.save("copy"),
            lambda: wattle.generate(LMS),
        ):
            self.refused(wattle.UnsupportedAlgorithm, "stateful", export)
        self.refused(wattle.InvalidKey, "give its path", wattle.load, Path("key").read_bytes())

    def test_forked_children_take_other_leaves(self):
        pool = wattle.Pool(self.key, 4)
        pool.fill()
        pool.start()
        self.key.reserve(4)

        def work():
            return [leaf(self.key.sign(b"")), leaf(pool.sign(b""))]

        leaves = sum(in_children(work), work())
        pool.close()
        self.assertEqual(len(set(leaves)), 8, leaves)

    def test_a_pool_is_empty_in_a_forked_child(self):
        pool = wattle.Pool(wattle.generate("ML-DSA-44"))
        pool.fill()
        self.assertEqual(in_children(lambda: pool.info().level), [0, 0, 0])
        self.assertEqual(pool.info().level, 512)

    def test_a_restored_file_warns_and_skips(self):
        shutil.copy("key", "backup")
        self.key.sign(b"")
        os.replace("backup", "key")
        with self.assertWarnsRegex(wattle.StateWarning, "old copy"):
            self.assertEqual(leaf(wattle.load("key").sign(b"")), 1)

    def test_a_moved_file_signs_only_once_adopted(self):
        self.key.split("share", 4)
        shutil.copy("share", "moved")
        latest = wattle.load("share").sign(b"")
        foreign = wattle.generate(LMS, "other").sign(b""), self.key.sign(b"")
        self.use_account("second")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", wattle.StateWarning)  # its cache stayed behind
            key = wattle.load("moved")
            self.refused(ValueError, "only the one copy", key.adopt, only_copy=False)
            for after in foreign:
                self.refused(wattle.Error, "nothing was", key.adopt, only_copy=True, after=after)
            self.refused(wattle.KeyNotAdopted, "adopt", key.sign, b"")
            key.adopt(only_copy=True, after=latest)
            self.assertEqual(leaf(key.sign(b"")), leaf(latest) + 1)

    def test_a_failure_names_the_file_and_the_cause(self):
        os.remove("key")
        self.refused(wattle.StateError, "key.*No such file", self.key.sign, b"")

    def test_a_password(self):
        wattle.generate(LMS, "sealed", "password")
        self.refused(wattle.InvalidPassword, "no password was given", wattle.load, "sealed")
        self.refused(wattle.InvalidPassword, "not encrypted", wattle.load, "key", "password")

    def test_a_signal_stops_creating(self):
        self.addCleanup(signal.signal, signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            wattle.generate("LMS-SHA256-H20-W8", "huge")
        self.assertEqual([name for name in os.listdir() if "huge" in name], [])
