"""speed.py [MESSAGE_BYTES]: the module against its own C calls, pyca/cryptography and itself."""

import ctypes
import importlib
import os
import statistics
import sys
import threading
import time
import timeit
from collections.abc import Callable
from typing import Any

import wattle

OPERATIONS = ("generate", "sign", "verify", "encapsulate", "decapsulate")
STATEMENTS = {
    "generate": "generate()",
    "sign": "key.sign(message)",
    "verify": "public.verify(output, message)",
    "encapsulate": "public.encapsulate()",
    "decapsulate": "key.decapsulate(output)",
}
SCHEMES = ("ML-KEM-768", "ML-KEM-1024", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
SECONDS = 0.6  # for each comparison
CALLS = 50  # in each turn

Loop = Callable[[int], object]


def take_turns(*loops: Loop) -> list[list[float]]:
    """Microseconds for one call, in each turn of each loop."""
    times: list[list[float]] = [[] for _ in loops]
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end or len(times[0]) < 9:
        for loop, found in zip(loops, times, strict=True):
            start = time.thread_time_ns()
            loop(CALLS)
            found.append((time.thread_time_ns() - start) / 1000 / CALLS)
    return times


def loop_of(statement: str, **names: Any) -> Loop:
    return timeit.Timer(statement, globals=names).timeit


def loop_in_c(operation: str, key: object, message: bytes, output: bytes) -> Loop:
    repeat = ctypes.PyDLL(wattle._core.__file__).bench_repeat
    inputs = (ctypes.py_object(key), message, len(message), output, len(output))

    def loop(count: int) -> None:
        if repeat(OPERATIONS.index(operation), count, *inputs) != 0:
            sys.exit(f"{operation} failed in C")

    return loop


def compare(scheme: str, message: bytes) -> None:
    family = "mlkem" if "KEM" in scheme else "mldsa"
    module = importlib.import_module(f"cryptography.hazmat.primitives.asymmetric.{family}")
    kind = getattr(module, scheme.replace("-", "") + "PrivateKey")
    key = wattle.generate(scheme)
    public, other = key.public_key(), kind.from_seed_bytes(key.private_bytes_raw())
    output = public.encapsulate()[1] if family == "mlkem" else key.sign(message)
    shared = {"message": message, "output": output, "wattle": wattle}
    for operation in ("generate", *(OPERATIONS[3:] if family == "mlkem" else OPERATIONS[1:3])):
        statement = STATEMENTS[operation]
        theirs = loop_of(
            statement, generate=kind.generate, key=other, public=other.public_key(), **shared
        )
        statement = statement.replace("generate()", f"wattle.generate({scheme!r})")
        ours = loop_of(statement, key=key, public=public, **shared)
        python, peer = map(statistics.median, take_turns(ours, theirs))

        # Hedged signing takes a varying number of attempts, which would hide a small difference.
        statement = statement.replace("sign(message)", "sign(message, deterministic=True)")
        used = public if operation in ("verify", "encapsulate") else key
        pairs = take_turns(
            loop_of(statement, key=key, public=public, **shared),
            loop_in_c(operation, used, message, output),
        )
        extra = statistics.median(a - b for a, b in zip(*pairs, strict=True))
        print(
            f"| {scheme} {operation} | {python:.1f} | {extra:.2f} | {peer:.1f} "
            f"| {peer / python:.1f} |"
        )


def gain_of_two_threads(scheme: str, message: bytes) -> float:
    key = wattle.generate(scheme)
    names = {"public": key.public_key(), "output": key.sign(message), "message": message}
    count = int(100_000 / statistics.median(take_turns(loop_of(STATEMENTS["verify"], **names))[0]))

    def rate(thread_count: int) -> float:
        threads = [
            threading.Thread(target=loop_of(STATEMENTS["verify"], **names), args=(count,))
            for _ in range(thread_count)
        ]
        start = time.perf_counter()
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return thread_count / (time.perf_counter() - start)

    return statistics.median(rate(2) / rate(1) for _ in range(9))


def main() -> None:
    message = os.urandom(int(sys.argv[1]) if len(sys.argv) > 1 else 32)
    backend = importlib.import_module("cryptography.hazmat.backends.openssl").backend
    print(
        f"Python {sys.version.split()[0]}, pyca/cryptography "
        f"{sys.modules['cryptography'].__version__}, {backend.openssl_version_text()}; "
        f"messages of {len(message)} bytes\n"
    )
    print("| Operation | Wattle, µs | More than in C, µs | pyca, µs | Ratio |")
    print("|---|---:|---:|---:|---:|")
    for scheme in SCHEMES:
        compare(scheme, message)
    print()
    for scheme in SCHEMES[2:]:
        print(
            f"Two threads verify {scheme} {gain_of_two_threads(scheme, message):.2f} times as fast."
        )


if __name__ == "__main__":
    main()
