"""`./dev cluster`: measures each scheme on a replicated ledger, and prints the results."""

from __future__ import annotations

import argparse
import json
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from etcd import ClusterError
from links import Shape
from load import Load, Row, Wattle

USUAL_SCHEMES = ["ML-DSA-44", "Falcon-512", "HAETAE-2"]
MOST_TRANSACTIONS = 90_000
MOST_NODES = 16
CONDITIONS = ("version", "date", "machine", "backend", "compiler")


def count(field: str) -> Callable[[Row], str]:
    return lambda row: f"{row[field]:,.0f}"


def scaled(field: str, unit: float) -> Callable[[Row], str]:
    return lambda row: f"{row[field] / unit:,.1f}" if row.get(field) is not None else "-"


LINES = [
    ("Committed transactions a second", count("transactions_per_second")),
    ("From `send` to all nodes, median, ms", scaled("latency_p50_ns", 1e6)),
    ("From `send` to all nodes, slowest, ms", scaled("latency_most_ns", 1e6)),
    ("Transactions in a timed block", count("block_transactions")),
    ("That block to all nodes, ms", scaled("propagation_ns", 1e6)),
    ("  by the formula", scaled("predicted_propagation_ns", 1e6)),
    ("  without the links' limits", scaled("unlimited_propagation_ns", 1e6)),
    ("  once over one link, as `compare` counts", scaled("one_link_ns", 1e6)),
    ("Transactions in the load", count("transactions")),
    ("Blocks", count("blocks")),
    ("Lost races", count("lost_races")),
    ("Bytes a transaction: in a block (s)", count("transaction_bytes")),
    ("Bytes a transaction: nodes to etcd", count("upload_bytes")),
    ("Bytes a transaction: etcd to nodes", count("download_bytes")),
    ("Bytes a transaction: within etcd", count("peer_bytes")),
    ("µs a transaction: building (b)", scaled("build_ns", 1e3)),
    ("µs a transaction: upload (u)", scaled("upload_ns", 1e3)),
    ("µs a transaction: download (d)", scaled("download_ns", 1e3)),
    ("µs a transaction: validation (v)", scaled("check_ns", 1e3)),
    ("µs a transaction: storing (w)", scaled("store_ns", 1e3)),
]


def print_table(rows: list[Row]) -> None:
    lines: list[tuple[str, Callable[[Row], str]]] = [("", lambda row: str(row["scheme"])), *LINES]
    width = max(len(title) for title, _ in lines)
    for title, cell in lines:
        cells = [cell(row).rjust(max(10, len(row["scheme"]))) for row in rows]
        print(title.ljust(width), *cells, sep="  ")
    print(
        f"\nThe {rows[0]['nodes']} nodes form a star around etcd: a block goes up one node's "
        "link and down each\nother's, and no node speaks to another. etcd's members have no such "
        "limit."
    )


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev cluster",
        description="Runs a load on ledger nodes around three etcd members, on loopback.",
        epilog="Example: ./dev cluster --json > cluster.json && ./dev run compare cluster.json",
        allow_abbrev=False,
    )
    option = parser.add_argument
    option("wattle", help=argparse.SUPPRESS)
    option("-s", "--scheme", action="append", help=f"repeatable; {', '.join(USUAL_SCHEMES)}")
    option("--transactions", type=int, default=9000, metavar="N", help="at most; 9000")
    option("--nodes", type=int, default=3, metavar="N", help=f"2 to {MOST_NODES}; 3")
    option("--delay", type=float, default=0, metavar="MS", help="of each node's link, each way")
    option("--bandwidth", type=float, metavar="MBIT/S", help="of each node's link, each way")
    option("--allow-broken", action="store_true", help="use a scheme that is known to be broken")
    option("--json", action="store_true", help="print JSON, which 'wattle compare' reads")
    asked = parser.parse_args()
    limits = {
        "nodes": (2, MOST_NODES),
        "transactions": (asked.nodes, MOST_TRANSACTIONS),
        "delay": (0, 1000),
        "bandwidth": (0.1, 10_000),
    }
    for name, (least, most) in limits.items():
        if getattr(asked, name) is not None and not least <= getattr(asked, name) <= most:
            parser.error(f"--{name} takes a number from {least} to {most}")
    return asked


def measure(asked: argparse.Namespace, folder: Path) -> Row:
    program = str(Path(asked.wattle).resolve())
    # All the wallets first, so that a mistyped scheme is refused before any load runs.
    loads = []
    shape = Shape(asked.delay / 1e3, (asked.bandwidth or 0) * 1e6)
    for i, scheme in enumerate(asked.scheme or USUAL_SCHEMES):
        (folder / str(i)).mkdir()
        wattle = Wattle(program, folder / str(i), asked.allow_broken)
        loads.append(Load(wattle, scheme, asked.nodes, shape))
    least = ["--key-generations=1", "--transactions=1", "--validations=1", "--layout=compact"]
    study = loads[0].wattle.json("ledger", "bench", "-s", loads[0].key["scheme"], *least)
    results = []
    for load in loads:
        print(f"dev: measuring {load.key['scheme']}", file=sys.stderr)
        results.append(load.measure(asked.transactions))
    conditions = {name: study[name] for name in CONDITIONS}
    return {"format_version": 1, "format": "wattle-cluster", **conditions, "results": results}


def leave(number: int, _: object) -> None:
    """Unwinds, which stops all that was started. A second signal must not cut that short."""
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


def main() -> int:
    asked = read_arguments()
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, leave)
    try:
        with tempfile.TemporaryDirectory(prefix="wattle-cluster-") as folder:
            document = measure(asked, Path(folder))
    except (ClusterError, OSError) as error:
        print(f"dev: {error}", file=sys.stderr)
        return 2
    if asked.json:
        print(json.dumps(document, indent=1))
    else:
        print_table(document["results"])
    return 0


if __name__ == "__main__":
    sys.exit(main())
