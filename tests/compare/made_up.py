"""Saved results with made-up figures, so that the right advice is known."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

WATTLE = os.path.abspath(os.environ["WATTLE"])


def rows(scheme, key, sent, implementation="wattle", **microseconds):
    sized = "ciphertext_bytes" if "encap" in microseconds else "signature_bytes"
    return [
        {
            "scheme": scheme,
            "operation": operation.replace("_", "-"),
            "implementation": implementation,
            "quoted": "p50",
            "public_key_bytes": key,
            sized: sent,
            "p50_cycles": time * 2000,
            **{f"{name}_ns": time * 1000 for name in ("mean", "p10", "p50", "p90")},
            "p99_ns": time * 3000,
        }
        for operation, time in microseconds.items()
    ]


def usual_rows():
    return [
        *rows("Ed25519", 32, 64, "libsodium", keygen=18, sign=18, verify=50),
        *rows("ML-KEM-512", 800, 768, keygen=6, encap=6, decap=6),
        *rows("ML-KEM-768", 1184, 1088, keygen=9, encap=9, decap=9),
        *rows("Kyber512", 800, 768, keygen=1, encap=1, decap=1),
        *rows("ML-DSA-44", 1312, 2420, keygen=20, sign=50, verify=20, sign_online=10),
        *rows("ML-DSA-65", 1952, 3309, keygen=30, sign=80, verify=30),
        *rows("ML-DSA-87", 2592, 4627, keygen=50, sign=100, verify=50),
        *rows("Dilithium2", 1312, 2420, keygen=1, sign=1, verify=1),
        *rows("Falcon-512", 897, 666, keygen=3000, sign=150, verify=10),
        *rows("Hawk-512", 1024, 555, keygen=1, sign=1, verify=1),
        *rows("LMS-SHA256-H10-W4", 56, 2508, keygen=30000, sign=30, verify=40, sign_online=1),
    ]


def document(results=None, **fields):
    return {
        "format_version": 1,
        "format": "wattle-bench",
        "machine": {"cpu": "Some CPU"},
        "backend": "avx2",
        "results": usual_rows() if results is None else results,
        **fields,
    }


def cluster_document(**changes):
    row = {"transactions_per_second": 1234, "latency_p50_ns": 5e7, "transaction_bytes": 2539}
    row |= {"upload_bytes": 4000, "download_bytes": 7000, "peer_bytes": 9000, **changes}
    results = [{"scheme": name, **row} for name in ("ML-DSA-44", "Hawk-512")]
    return document(results, format="wattle-cluster")


def save(name, contents):
    Path(name).write_bytes(
        contents if isinstance(contents, bytes) else json.dumps(contents).encode()
    )
    return name


class CompareTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)

    def wattle(self, *words, status=0):
        run = subprocess.run([WATTLE, *words], capture_output=True, text=True, errors="replace")
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def compare(self, *words, status=0):
        return self.wattle("compare", *words, status=status)
