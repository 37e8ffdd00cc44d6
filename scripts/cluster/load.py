"""One scheme's load on ledger nodes around etcd, and what it cost."""

from __future__ import annotations

import contextlib
import http.client
import json
import math
import re
import statistics
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from etcd import HOST, PATIENCE, Cluster, ClusterError, plain_environment
from links import Link, Shape
from nodes import Event, Node

MOST_SINGLE_PAYMENTS = 30
# For each of the two parts, so that a slow scheme gets a smaller load.
SIGNING_SECONDS = 10
# With the losers' chunks, this stays well within etcd's default quota.
MOST_LOAD_BYTES = 100 << 20
# What a link is given to carry in one step, so that a slow one gets a smaller load.
LINK_SECONDS = 10
BLOCK_TRANSACTIONS = 1000
TIMED_BLOCKS = 3
CHUNK_BYTES = 2**20 - 1
KEPT_LEAVES = 3
POLL_SECONDS = 0.05

Row = dict[str, Any]


@dataclass
class Wattle:
    program: str
    folder: Path
    allow_broken: bool

    def environment(self) -> dict[str, str]:
        return plain_environment() | {"XDG_STATE_HOME": str(self.folder / "state")}

    def run(self, *words: object) -> str:
        done = subprocess.run(
            [self.program, *map(str, words)],
            cwd=self.folder,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise ClusterError(done.stderr.strip() or f"wattle ended with {done.returncode}")
        return done.stdout

    def json(self, *words: object) -> Any:
        return json.loads(self.run(*words, "--json"))

    def consent(self) -> list[str]:
        return ["--allow-broken"] if self.allow_broken else []


def peer_bytes(cluster: Cluster) -> int:
    """What the members have sent to each other, by their own count."""
    total = 0.0
    for member in cluster.members:
        with contextlib.closing(http.client.HTTPConnection(HOST, member.port, PATIENCE)) as link:
            link.request("GET", "/metrics")
            text = link.getresponse().read().decode()
        counts = re.findall(r"^etcd_network_peer_sent_bytes_total\S* (\S+)$", text, re.M)
        total += sum(map(float, counts))
    return round(total)


def per_transaction(blocks: Iterable[Event], field: str) -> int:
    chosen = list(blocks)
    count: int = sum(block["transactions"] for block in chosen)
    total: int = sum(block[field] for block in chosen)
    return round(total / max(1, count))


def added_by_links(shape: Shape, nodes: int, block_bytes: int) -> float:
    """The seconds of docs/cluster.md's formula. A block goes up and comes down as base64, each
    chunk is a round trip both times, and the last node to look waits for most of a poll."""
    round_trips = 2 * math.ceil(block_bytes / CHUNK_BYTES) + 2 + (nodes - 1) / nodes
    return shape.sending_seconds(2 * block_bytes * 4 / 3) + 2 * shape.delay * round_trips


class Load:
    """Each node has an account of its own, which pays the next node's."""

    def __init__(self, wattle: Wattle, scheme: str, count: int, shape: Shape) -> None:
        self.wattle = wattle
        self.count = count
        self.shape = shape
        self.links: list[Link] = []
        self.nodes: list[Node] = []
        for i in range(self.count):
            wattle.run("keygen", "-s", scheme, "-o", f"w{i}", *wattle.consent())
        self.key = wattle.json("key", "show", "w0.key")
        openings = [f"w{i}.pub={10**9}" for i in range(self.count)]
        wattle.run("ledger", "init", "n0", *openings, *wattle.consent())

    def send(self, i: int, count: int) -> list[Row]:
        (self.wattle.folder / "load.csv").write_text(f"w{(i + 1) % self.count}.pub,1\n" * count)
        words = ["ledger", "send", f"n{i}", "-k", f"w{i}.key", "--csv", "load.csv"]
        return list(self.wattle.json(*words, *self.wattle.consent()))

    def signatures_left(self) -> int | None:
        left = self.wattle.json("key", "show", "w0.key").get("remaining")
        return None if left is None else int(left) - KEPT_LEAVES

    def time_single_payments(self) -> tuple[Row, float, int]:
        """Also the least time that a `send` took, and a transaction's size."""
        left = self.signatures_left()
        most = min(MOST_SINGLE_PAYMENTS, left or MOST_SINGLE_PAYMENTS)
        for node in self.nodes:
            node.start()
            node.wait_until_ready()
        latencies: list[int] = []
        sending: list[float] = []
        while len(latencies) < most and sum(sending) < SIGNING_SECONDS:
            # Else each payment would start just as a node has looked, and wait a whole interval.
            time.sleep(POLL_SECONDS * len(latencies) / most)
            start = time.time_ns()
            size = self.send(len(latencies) % self.count, 1)[0]["bytes"]
            sending.append((time.time_ns() - start) / 1e9)
            arrivals = [node.wait_for_transactions(len(latencies) + 1) for node in self.nodes]
            latencies.append(max(blocks[-1]["time_ns"] for blocks in arrivals) - start)
        for node in self.nodes:
            node.stop()
            node.forget()
        figures = {
            "latency_samples": len(latencies),
            "latency_p50_ns": round(statistics.median(latencies)),
            "latency_most_ns": max(latencies),
        }
        return figures, min(sending), size

    def shape_links(self, shape: Shape) -> None:
        for link in self.links:
            link.shape = shape

    def fits_the_link(self, size: int) -> int:
        seconds_each = self.shape.sending_seconds(size * 4 / 3)
        return max(1, int(LINK_SECONDS / seconds_each)) if seconds_each else MOST_LOAD_BYTES // size

    def time_blocks(self, transactions: int) -> tuple[float, Event]:
        """From when one node starts to build a block until all have stored it: the median of the
        nanoseconds, and the last block's event."""
        times = []
        for node in self.nodes:
            node.start()
            node.wait_until_ready()
        for turn in range(TIMED_BLOCKS):
            self.send(turn % self.count, transactions)
            blocks = [n.wait_for_transactions((turn + 1) * transactions)[-1] for n in self.nodes]
            own = blocks[turn % self.count]
            start = own["time_ns"] - own["check_ns"] - own["transfer_ns"] - own["store_ns"]
            times.append(max(block["time_ns"] for block in blocks) - start)
        for node in self.nodes:
            node.stop()
            node.forget()
        return statistics.median(times), own

    def time_propagation(self, transactions: int) -> Row:
        """First without the links' limits, which gives the formula this machine's own costs."""
        self.shape_links(Shape())
        measured, block = self.time_blocks(transactions)
        figures: Row = {"block_transactions": transactions, "block_bytes": block["bytes"]}
        if self.links:
            added = added_by_links(self.shape, self.count, block["bytes"])
            figures["unlimited_propagation_ns"] = measured
            figures["predicted_propagation_ns"] = round(measured + 1e9 * added)
            figures["one_link_ns"] = round(1e9 * self.shape.sending_seconds(block["bytes"])) or None
            self.shape_links(self.shape)
            measured, _ = self.time_blocks(transactions)
        return figures | {"propagation_ns": measured}

    def fill_queues(self, most: int, send_seconds: float) -> int:
        """In batches, while the time allows. The nodes are down, so signing is not timed."""
        deadline = time.monotonic() + SIGNING_SECONDS
        queued, seconds_each = 0, self.count * send_seconds
        while queued < most:
            start = time.monotonic()
            batch = min(most - queued, int((deadline - start) / seconds_each))
            if batch < 1 and queued > 0:
                break
            batch = max(batch, 1)
            for i in range(self.count):
                self.send(i, batch)
            queued += batch
            seconds_each = (time.monotonic() - start) / batch
        return self.count * queued

    def drain_queues(self, cluster: Cluster, total: int) -> Row:
        peer_bytes_before = peer_bytes(cluster)
        for node in self.nodes:
            node.start()
        arrivals = [node.wait_for_transactions(total) for node in self.nodes]
        ends = [node.stop() for node in self.nodes]
        if len({blocks[-1]["hash"] for blocks in arrivals}) != 1:
            raise ClusterError("the nodes ended on different blocks")
        start = min(node.events("ready")[0]["time_ns"] for node in self.nodes)
        elapsed = max(blocks[-1]["time_ns"] for blocks in arrivals) - start
        blocks = [block for each in arrivals for block in each]
        proposed = [block for block in blocks if block["proposed"]]
        received = [block for block in blocks if not block["proposed"]]
        return {
            "transactions": total,
            "blocks": len(arrivals[0]),
            "lost_races": sum(end["lost_races"] for end in ends),
            "transactions_per_second": round(total * 1e9 / elapsed, 1),
            "transaction_bytes": per_transaction(blocks, "bytes"),
            "upload_bytes": round(sum(end["bytes_sent"] for end in ends) / total),
            "download_bytes": round(sum(end["bytes_received"] for end in ends) / total),
            "peer_bytes": round((peer_bytes(cluster) - peer_bytes_before) / total),
            "build_ns": per_transaction(proposed, "check_ns"),
            "upload_ns": per_transaction(proposed, "transfer_ns"),
            "download_ns": per_transaction(received, "transfer_ns"),
            "check_ns": per_transaction(received, "check_ns"),
            "store_ns": per_transaction(blocks, "store_ns"),
        }

    def measure(self, transactions: int) -> Row:
        """On an etcd of its own, so that no scheme inherits another's data."""
        with Cluster(self.wattle.folder / "etcd") as cluster, contextlib.ExitStack() as cleanup:
            urls = [member.url for member in cluster.members]
            for i in range(self.count):
                first = i % len(urls)
                endpoints = ",".join(urls[first:] + urls[:first])
                if self.shape != Shape():
                    self.links.append(Link(cluster.members[first].port))
                    cleanup.callback(self.links[i].close)
                    endpoints = self.links[i].url
                where = {"WATTLE_ETCD": endpoints, "WATTLE_ETCD_TIMEOUT": f"{PATIENCE:.0f}"}
                environment = self.wattle.environment() | where
                self.nodes.append(
                    Node(self.wattle.program, self.wattle.folder / f"n{i}", environment)
                )
                cleanup.callback(self.nodes[i].kill)
            self.shape_links(self.shape)
            latency, send_seconds, size = self.time_single_payments()
            most = min(transactions, MOST_LOAD_BYTES // size, self.fits_the_link(size))
            each = max(1, most // self.count)
            # A key signs for up to four timed blocks, and then its share of the load.
            left = self.signatures_left()
            in_a_block = min(BLOCK_TRANSACTIONS, each, left // 5 if left else each)
            if send_seconds > POLL_SECONDS:
                in_a_block = min(in_a_block, int(SIGNING_SECONDS / send_seconds / TIMED_BLOCKS))
            propagation = self.time_propagation(max(1, in_a_block))
            total = self.fill_queues(min(each, self.signatures_left() or each), send_seconds)
            return {
                "scheme": self.key["scheme"],
                "nodes": self.count,
                "members": len(urls),
                "delay_ns": round(1e9 * self.shape.delay) or None,
                "megabits_per_second": self.shape.bits_per_second / 1e6 or None,
                **self.drain_queues(cluster, total),
                **latency,
                **propagation,
            }
