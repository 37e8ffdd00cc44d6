"""The signer's tables in the source are those of their definition."""

import decimal
import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src/schemes/hawk/params.c"
NUMBER = r"\((0x\w+), (0x\w+)\)"


def tail(sigma, parity, row):
    """2^78 times the chance that |x| // 2 exceeds `row`, among the x of one parity."""
    with decimal.localcontext() as context:
        context.prec = 60
        spread = 8 * decimal.Decimal(sigma) ** 2
        weights = {x: (-x * x / spread).exp() for x in range(parity - 60, 61, 2)}
        beyond = sum(weight for x, weight in weights.items() if abs(x) // 2 > row)
        return int(beyond / sum(weights.values()) * 2**78)


class Tables(unittest.TestCase):
    def test_every_row_until_they_vanish(self):
        found = [
            int(high, 16) << 64 | int(low, 16)
            for high, low in re.findall(NUMBER, SOURCE.read_text(encoding="utf-8"))
        ]
        expected = []
        for sigma in ("1.278", "1.299"):
            expected += [tail(sigma, parity, row) for row in range(13) for parity in (0, 1)]
            self.assertEqual((tail(sigma, 0, 13), tail(sigma, 1, 13)), (0, 0))
        self.assertEqual(found, expected)


unittest.main()
