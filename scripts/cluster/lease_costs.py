"""Measures what leasing a bound key's leaves costs, with three etcd members on loopback.

python3 scripts/cluster/lease_costs.py build/wattle [SIGNERS...]
"""

from __future__ import annotations

import argparse
import contextlib
import os
import selectors
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from etcd import Cluster, ClusterError, plain_environment, spawn

SCHEME = "HSS-SHA256_192-H10-W4/H10-W4"
SECONDS = 2.0


@contextlib.contextmanager
def signers(wattle: Path, folder: Path, count: int) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Each with a record of its own, and without a pool, so that every request takes a lease."""
    with contextlib.ExitStack() as running:
        team = [
            running.enter_context(
                spawn(
                    [wattle, "sign", "-k", folder / "bound.key", "--lines", "--pool", "0"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=plain_environment()
                    | {"XDG_STATE_HOME": str(folder / str(i)), "WATTLE_ETCD_TIMEOUT": "120"},
                )
            )
            for i in range(count)
        ]
        for signer in team:
            ask(signer, 1)
            collect(signer, 1)
        yield team


def ask(signer: subprocess.Popen[bytes], lines: int) -> None:
    assert signer.stdin is not None
    os.write(signer.stdin.fileno(), b"line\n" * lines)


def collect(signer: subprocess.Popen[bytes], lines: int) -> None:
    assert signer.stdout is not None
    if not all(signer.stdout.readline() for _ in range(lines)):
        raise ClusterError("a signer ended")


def measure(cluster: Cluster, team: list[subprocess.Popen[bytes]], lease: int) -> str:
    """Every signer asks for `lease` signatures as soon as it has the last ones."""
    waits: list[float] = []
    entries, start = cluster.raft_index(), time.monotonic()
    with selectors.DefaultSelector() as waiting:
        for signer in team:
            assert signer.stdout is not None
            ask(signer, lease)
            waiting.register(signer.stdout, selectors.EVENT_READ, (signer, start))
        while waiting.get_map():
            for ready, _ in waiting.select():
                signer, asked = ready.data
                collect(signer, lease)
                now = time.monotonic()
                waits.append(now - asked)
                waiting.unregister(ready.fileobj)
                if now - start < SECONDS:
                    ask(signer, lease)
                    waiting.register(ready.fileobj, selectors.EVENT_READ, (signer, now))
    rate = len(waits) / (time.monotonic() - start)
    writes = (cluster.raft_index() - entries) / len(waits)
    return (
        f"{len(team):7} {lease:6} {rate:9.0f} {rate * lease:13.0f} {writes:13.1f} "
        f"{1000 * statistics.median(waits):10.1f} {1000 * max(waits):11.1f}"
    )


@contextlib.contextmanager
def bound_key(wattle: Path) -> Iterator[tuple[Cluster, Path]]:
    with tempfile.TemporaryDirectory() as name, Cluster(Path(name)) as cluster:
        for command in (
            f"keygen -s {SCHEME} -o parent",
            f"key bind parent.key -o bound.key --count all --etcd {cluster.endpoints}",
        ):
            variables = plain_environment() | {"XDG_STATE_HOME": name}
            subprocess.run([wattle, *command.split()], cwd=name, env=variables, check=True)
        yield cluster, Path(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wattle", type=Path)
    parser.add_argument("signers", type=int, nargs="*", default=[1, 10, 100])
    arguments = parser.parse_args()
    wattle = arguments.wattle.resolve()
    print("signers  lease  leases/s  signatures/s  writes/lease  median ms  longest ms")
    with bound_key(wattle) as (cluster, folder):
        for count in arguments.signers:
            with signers(wattle, folder, count) as team:
                for lease in (1, 256):
                    print(measure(cluster, team, lease), flush=True)


if __name__ == "__main__":
    main()
