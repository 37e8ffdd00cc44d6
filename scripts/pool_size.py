"""How many attempts an ML-DSA pool needs, so that a burst of signatures seldom runs it out."""

import argparse
import math

# Mean attempts up to the first that passes. FIPS 204's Table 1 has 4.25, 5.1 and 3.85, which leave
# out the rejections for the hints; these are measured, and rounded up.
REPETITIONS = {"ML-DSA-44": 4.4, "ML-DSA-65": 5.2, "ML-DSA-87": 4.0}
MOST_BURST = 200_000


def wave_fails(scheme: str, lanes: int) -> float:
    return (1 - 1 / REPETITIONS[scheme]) ** lanes


def mean_spent(scheme: str, lanes: int) -> float:
    return lanes / (1 - wave_fails(scheme, lanes))


def capacity(scheme: str, lanes: int, burst: int, miss: float) -> int:
    """The number of waves that fail before `burst` have passed is negative binomial. Its tail is
    summed from the far end, where that loses no precision."""
    fails = wave_fails(scheme, lanes)

    def chance_of(failures: int) -> float:
        ways = math.lgamma(burst + failures) - math.lgamma(burst) - math.lgamma(failures + 1)
        return math.exp(ways + failures * math.log(fails) + burst * math.log1p(-fails))

    failures = math.ceil(burst * fails / (1 - fails))
    while chance_of(failures) > miss * 1e-9:
        failures += 1
    tail = 0.0
    while failures > 0 and (tail := tail + chance_of(failures)) <= miss:
        failures -= 1
    return lanes * (burst + failures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheme", choices=REPETITIONS)
    parser.add_argument("burst", type=int, help="signatures in a row, with no filling")
    parser.add_argument("miss", type=float, help="the chance that any of them misses, as 1e-6")
    parser.add_argument("--lanes", type=int, choices=range(1, 9), default=8)
    asked = parser.parse_args()
    if not 1 <= asked.burst <= MOST_BURST:
        parser.error(f"the burst must be from 1 to {MOST_BURST}")
    if not 1e-100 <= asked.miss < 1:
        parser.error("the chance of a miss must be at least 1e-100, and below 1")
    print(capacity(asked.scheme, asked.lanes, asked.burst, asked.miss))


if __name__ == "__main__":
    main()
