"""ntru.py write|check ROOT: the tables of the NTRU solver and of Falcon's key generation.

After `write`, run ./dev format. `check` fails if a file differs in more than its spacing.
"""

import math
import sys
from collections.abc import Iterable
from decimal import Decimal, getcontext
from pathlib import Path

getcontext().prec = 60

NOTICE = "/* Written by scripts/tables/ntru.py. */"
Complex = tuple[Decimal, Decimal]


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def square_root(root: Complex) -> Complex:
    """Halves an angle in (0, 2 pi)."""
    cosine = ((1 + root[0]) / 2).sqrt()
    return (cosine if root[1] > 0 else -cosine, ((1 - root[0]) / 2).sqrt())


def roots() -> list[Complex]:
    """Each stage splits every x^2m - r into x^m - sqrt(r) and x^m + sqrt(r); r starts as i."""
    table: list[Complex] = []
    moduli = [(Decimal(0), Decimal(1))]
    for _ in range(9):
        stage = [square_root(root) for root in moduli]
        table += stage * max(1, 4 // len(stage))
        moduli = [(sign * re, sign * im) for re, im in stage for sign in (1, -1)]
    return table


def product_bits(count: int) -> int:
    """The square of a factor's size is exponential, so its moment of order s is Gamma(1 + s)."""
    orders = (step / 64 for step in range(1, 64 * 64))
    return math.ceil(min((count * math.lgamma(1 + s) / math.log(2) + 74) / (2 * s) for s in orders))


def solver_tables() -> str:
    parts = (braces(f"{round(z[k] * 2**60) % 2**64:#018x}" for z in roots()) for k in (0, 1))
    return f"""{NOTICE}
#include "ntru/kernels.h"

WT_ALIGNED const wt_fixed wt_ntru_roots[2][WT_NTRU_ROOTS] = {braces(parts)};

const int16_t wt_ntru_product_bits[11] = {braces(product_bits(2**d) for d in range(11))};
"""


def gaussian_tails(degree: int, largest: int) -> list[int]:
    variance = Decimal("1.17") ** 2 * 12289 / (2 * degree)
    weights = [(-(x**2) / (2 * variance)).exp() for x in map(Decimal, range(largest + 1))]
    total = 2 * sum(weights) - weights[0]
    tails = (round(2**31 * 2 * sum(weights[k + 1 :]) / total) for k in range(largest))
    return [tail for tail in tails if tail > 0]


def falcon_tables() -> str:
    return f"""{NOTICE}
#ifndef WT_FALCON_KEYGEN_TABLES_H
#define WT_FALCON_KEYGEN_TABLES_H

#include "base/compiler.h"

/* Entry k is 2^31 P(|x| > k), rounded, for the discrete Gaussian of deviation 1.17 sqrt(q / 2n) on
 * the range that the secret key's encoding has: up to 31 in size, or 15. */
static const int32_t tails_512[] = {braces(gaussian_tails(512, 31))};
static const int32_t tails_1024[] = {braces(gaussian_tails(1024, 15))};

#endif
"""


def main(action: str, root: str) -> str | None:
    files = {
        Path(root, "src/ntru/tables.c"): solver_tables(),
        Path(root, "src/schemes/falcon/keygen_tables.h"): falcon_tables(),
    }
    for path, text in files.items():
        if action == "write":
            path.write_text(text, encoding="utf-8")
        elif "".join(path.read_text(encoding="utf-8").split()) != "".join(text.split()):
            return f"{path} does not follow from its definition"
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
