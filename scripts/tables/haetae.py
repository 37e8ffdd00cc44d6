"""haetae.py write|check ROOT: the tables of HAETAE's sampler and of its FFT."""

import math
import sys
from collections.abc import Iterable
from decimal import Decimal, getcontext
from pathlib import Path

getcontext().prec = 80

STEPS = 166
PRECISION = 83
LIMB_BITS = 31
# Each step's chance is rounded to the nearest unit, but release 1.2.0 rounds these the other way.
OTHER_WAY = {
    0: 1,
    3: 1,
    6: 1,
    11: 1,
    13: 1,
    14: 1,
    15: 1,
    18: 1,
    157: -1,
    162: -1,
    163: -1,
    165: -1,
}

HEADER = """\
/* Written by scripts/tables/haetae.py. */
#ifndef WT_SCHEMES_HAETAE_GAUSSIAN_TABLE_H
#define WT_SCHEMES_HAETAE_GAUSSIAN_TABLE_H

/* The tails, and zeros up to a multiple of 16. */
enum {{ WT_HAETAE_TAIL_ROOM = {room} }};

/* clang-format off */
/* A wt_haetae_tangent at d = 256n + 2. */
{tangents}

/* F(k, low, middle, high), in {limb}-bit limbs: how many of 2^{precision} draws step past k. */
#define WT_HAETAE_TAILS(F) \\
{tails}
/* clang-format on */

#endif
"""

CIRCLE = """\
/* Written by scripts/tables/haetae.py. */
#include "schemes/haetae/kernels/poly.h"

/* clang-format off */
const wt_haetae_points wt_haetae_circle = {{
{twist},
{twiddle}}};
/* clang-format on */
"""


def tails() -> list[int]:
    """Of the half-Gaussian with weights exp(-k^2 / 512)."""
    weights = [(Decimal(-k * k) / 512).exp() for k in range(2 * STEPS)]
    total = sum(weights)
    left = (1 << PRECISION) - 1
    result = []
    for k in range(STEPS):
        left -= round(weights[k] / total * (1 << PRECISION)) + OTHER_WAY.get(k, 0)
        result.append(left)
    return result


def limbs(number: int, bits: int) -> str:
    return ", ".join(f"{number >> bits * i & (1 << bits) - 1:#x}" for i in range(3))


def fixed(number: Decimal) -> str:
    return "{{" + limbs(round(number * (1 << 76)), 32) + "}}"


def tangent(polys: int) -> str:
    root = Decimal(256 * polys + 2).sqrt()
    constant, slope = fixed(3 / (2 * root)), fixed(1 / root**3)
    return f"#define WT_HAETAE_TANGENT_{polys} \\\n    {{{constant}, {slope}}}"


def header() -> str:
    entries = [f"F({k}, {limbs(tail, LIMB_BITS)})" for k, tail in enumerate(tails())]
    return HEADER.format(
        room=(STEPS // 16 + 1) * 16,
        limb=LIMB_BITS,
        precision=PRECISION,
        tangents="\n".join(tangent(polys) for polys in (6, 9, 11)),
        tails=" \\\n".join("    " + " ".join(entries[k : k + 2]) for k in range(0, STEPS, 2)),
    )


def braced_rows(numbers: Iterable[int]) -> str:
    items = [f"{number}," for number in numbers]
    rows = (" ".join(items[i : i + 8]) for i in range(0, len(items), 8))
    return "{" + "\n      ".join(rows) + "}"


def points(indexes: Iterable[int]) -> str:
    """exp(-i pi n / 256) with 16 bits behind the point: the real parts, then the imaginary ones."""
    angles = [-math.pi * n / 256 for n in indexes]
    parts = (braced_rows(round(65536 * f(x)) for x in angles) for f in (math.cos, math.sin))
    return "    {" + ",\n     ".join(parts) + "}"


def circle() -> str:
    bit_reversed = (int(f"{group:08b}"[::-1], 2) for group in range(128))
    return CIRCLE.format(twist=points(range(256)), twiddle=points(bit_reversed))


def main(action: str, root: str) -> str | None:
    for name, text in (("gaussian_table.h", header()), ("kernels/tables_circle.c", circle())):
        path = Path(root, "src/schemes/haetae", name)
        if action == "write":
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            return f"{path} does not follow from its definition"
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
