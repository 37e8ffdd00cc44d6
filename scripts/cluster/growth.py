"""Measures how catching up and etcd's memory grow with a log, on one member on loopback.

python3 scripts/cluster/growth.py catch-up build/wattle [BLOCKS...]
python3 scripts/cluster/growth.py memory [--snapshot-count=500]...
"""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from etcd import Cluster, encode, plain_environment

# Ten payments of ML-DSA-44.
BLOCK_BYTES = 25_000
MEMORY_SAMPLES = (3000, 6000, 9000)
COMPACTION_INTERVAL = 200


def process_file(cluster: Cluster, name: str) -> str:
    process = cluster.members[0].process
    assert process is not None
    return Path(f"/proc/{process.pid}/{name}").read_text()


def processor_seconds(cluster: Cluster) -> tuple[float, float]:
    """Of the member, and of all children that have ended."""
    ticks = sum(map(int, process_file(cluster, "stat").split()[13:15]))
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ticks / os.sysconf("SC_CLK_TCK"), children.ru_utime + children.ru_stime


def measure_catching_up(folder: Path, wattle: Path, sizes: list[int]) -> None:
    """A new node reads a log of blocks that have one payment each."""
    with Cluster(folder, 1) as cluster:
        variables = plain_environment() | cluster.environment() | {"WATTLE_ETCD_TIMEOUT": "120"}

        def run(line: str) -> None:
            command = [str(wattle), *line.split()]
            subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)

        run("keygen -s ML-DSA-44 -o alice")
        run("keygen -s ML-DSA-44 -o bob")
        run(f"ledger init first alice.pub={sizes[-1]}")
        print("blocks  etcd's seconds  node's seconds")
        for done, size in zip([0, *sizes], sizes, strict=False):
            (folder / "payments.csv").write_text("bob.pub,1\n" * (size - done))
            run("ledger send first -k alice.key --csv payments.csv")
            run("ledger node first --once --transactions 1")
            before = processor_seconds(cluster)
            run(f"ledger node new{size} --once")
            after = processor_seconds(cluster)
            print(f"{size:6} {after[0] - before[0]:15.2f} {after[1] - before[1]:15.2f}", flush=True)


def measure_memory(folder: Path, flags: list[str]) -> None:
    """Writes a block and prunes an older one, in two requests, as a node does under --keep 2."""
    with Cluster(folder, 1, flags=flags) as cluster:
        value = encode(os.urandom(BLOCK_BYTES))
        print("blocks  resident MB")
        for number in range(1, MEMORY_SAMPLES[-1] + 1):
            written = cluster.call("kv/put", {"key": encode(b"%d" % number), "value": value})
            cluster.delete(b"%d" % (number - 2))
            if number % COMPACTION_INTERVAL == 0:
                cluster.call("kv/compaction", {"revision": written["header"]["revision"]})
            if number in MEMORY_SAMPLES:
                peak_kib = int(process_file(cluster, "status").split("VmHWM:")[1].split()[0])
                print(f"{number:6} {peak_kib * 1024 / 1e6:12.0f}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:2] == ["memory"]:
            measure_memory(Path(folder), sys.argv[2:])
        elif sys.argv[1:2] == ["catch-up"] and sys.argv[2:]:
            sizes = sorted(map(int, sys.argv[3:])) or [500, 5000]
            measure_catching_up(Path(folder), Path(sys.argv[2]).resolve(), sizes)
        else:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
