"""Running wattle-bench with as few samples as it will take."""

import json
import os
import subprocess
import unittest

PROGRAM = os.environ["WATTLE_BENCH"]
MOCK_PEER = os.environ["MOCK_PEER"]

KEM_OPERATIONS = ["keygen", "encap", "decap", "encap-prepared", "decap-prepared"]
KEM_OPERATIONS += ["encap-imported", "decap-imported"]
SIGNER_OPERATIONS = ["keygen", "sign", "verify", "sign-prepared", "verify-prepared"]
SIGNER_OPERATIONS += ["sign-imported", "verify-imported", "verify-batch", "sign-online"]


def rows_of(document, scheme, implementation="wattle"):
    return {
        row["operation"]: row
        for row in document["results"]
        if (row["scheme"], row["implementation"]) == (scheme, implementation)
    }


class BenchTest(unittest.TestCase):
    def run_bench(self, words, *more, status=0, stdout=subprocess.PIPE, cwd=None, **environment):
        brief = [] if "--time" in words else ["--time", "1"]
        run = subprocess.run(
            [PROGRAM, "--quick", *brief, *words.split(), *more],
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            cwd=cwd,
            env=os.environ | environment,
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def measure(self, words, *more, **settings):
        run = self.run_bench(words, *more, "--json", **settings)
        document = json.loads(run.stdout)
        self.assertEqual("too noisy" in run.stderr, document["noise"]["noisy"])
        return document

    def assert_refused(self, message, words, *more, **settings):
        run = self.run_bench(words, *more, status=2, **settings)
        self.assertIn(message, run.stderr)
        self.assertFalse(run.stdout)

    def assert_ratio(self, ratio, numerator, denominator):
        """All three have been rounded."""
        self.assertAlmostEqual(ratio, numerator / denominator, delta=1e-4 + ratio * 1e-3)
