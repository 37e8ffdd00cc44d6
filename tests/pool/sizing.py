"""The sizing script against a direct calculation, and the manual and the example against it."""

import math
import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from pool_size import capacity, mean_spent, wave_fails  # noqa: E402


def chance_of_a_miss(scheme, lanes, burst, attempts):
    """Fewer than `burst` of the pool's waves pass."""
    waves, fails = attempts // lanes, wave_fails(scheme, lanes)
    return sum(
        math.comb(waves, passed) * (1 - fails) ** passed * fails ** (waves - passed)
        for passed in range(burst)
    )


class Sizing(unittest.TestCase):
    def test_the_capacity_is_the_least_that_is_enough(self):
        for lanes in (1, 4, 8):
            for burst, miss in ((1, 0.5), (1, 1e-9), (10, 1e-3), (100, 1e-6)):
                case = ("ML-DSA-65", lanes, burst)
                attempts = capacity(*case, miss)
                self.assertLessEqual(chance_of_a_miss(*case, attempts), miss)
                self.assertGreater(chance_of_a_miss(*case, attempts - lanes), miss)

    def test_the_manual(self):
        text = (ROOT / "docs/pools.md").read_text()
        rows = re.findall(r"^\| (ML-DSA-\d\d) \| ([148]) \| (.*) \|$", text, re.M)
        self.assertEqual(len(rows), 9)
        for scheme, lanes, cells in rows:
            sizes = [
                " / ".join(
                    f"{capacity(scheme, int(lanes), burst, miss):,}" for miss in (1e-3, 1e-9)
                )
                for burst in (1, 10, 100, 1000)
            ]
            self.assertEqual(cells.split(" | "), [f"{mean_spent(scheme, int(lanes)):.1f}", *sizes])

    def test_the_example(self):
        text = (ROOT / "examples/periodic_signing.c").read_text()
        needed = max(capacity("ML-DSA-44", lanes, 10, 1e-9) for lanes in (1, 4, 8))
        self.assertIn(f"CAPACITY = {needed},", text)


if __name__ == "__main__":
    unittest.main()
