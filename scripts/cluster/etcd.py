"""A throwaway etcd cluster on loopback, for tests and for `./dev cluster`.

    with Cluster(folder) as cluster:
        cluster.kill(cluster.leader())

Every member listens on 127.0.0.1 alone and keeps its data and its log under `folder`.
"""

from __future__ import annotations

import base64
import contextlib
import ctypes
import http.client
import json
import os
import random
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

HOST = "127.0.0.1"
# Only a failure waits this long.
PATIENCE = 120.0
PR_SET_PDEATHSIG = 1
DEFAULT_TOKEN = "etcd-cluster"

T = TypeVar("T")

# The kernel sends the death signal when the thread that started a child ends, so one thread that
# lasts as long as the process starts them all.
_parent = ThreadPoolExecutor(max_workers=1)
_prctl = getattr(ctypes.CDLL(None), "prctl", None)


class ClusterError(Exception):
    pass


def wait_for(what: str, condition: Callable[[], T | None], patience: float = PATIENCE) -> T:
    """The first true result of `condition`."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise ClusterError(f"waited {patience:.0f} s for {what}")
        time.sleep(0.02)
    return result


def spawn(command: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
    """Popen for a child that, on Linux, cannot outlive this process even if that is killed."""

    def tie_to_parent() -> None:
        if _prctl is not None:
            _prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))

    def start() -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, preexec_fn=tie_to_parent, **options)

    return _parent.submit(start).result()


_held_ports: list[socket.socket] = []


def free_port() -> int:
    """A loopback port that stays free while its server is down.

    It lies below the range that the kernel gives to outgoing connections, and the UDP port of the
    same number is held until exit, which keeps other users of this module away from it.
    """
    for port in random.SystemRandom().sample(range(15000, 32000), 500):
        holder = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            holder.bind((HOST, port))
            with socket.socket() as trial:
                trial.bind((HOST, port))
        except OSError:
            holder.close()
            continue
        _held_ports.append(holder)
        return port
    raise ClusterError("found no free port on loopback")


def plain_environment() -> dict[str, str]:
    """Without the variables that would configure etcd, or send it or its clients elsewhere."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ETCD", "WATTLE_ETCD")) and not name.lower().endswith("_proxy")
    }


@dataclass(frozen=True)
class Tls:
    """PEM files. The members show `server_cert`, and demand a client's signed by `authority`."""

    authority: Path
    server_cert: Path
    server_key: Path
    client_cert: Path
    client_key: Path


@dataclass
class Member:
    name: str
    port: int
    url: str
    peer_url: str
    data: Path
    log: Path
    process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None


class Cluster:
    def __init__(
        self,
        folder: Path,
        size: int = 3,
        tls: Tls | None = None,
        flags: Sequence[str] = (),
        token: str | None = None,
    ) -> None:
        """`flags` go to every member. The token is random unless it is given."""
        if shutil.which("etcd") is None:
            raise ClusterError("etcd is not on the path; Debian has it in etcd-server")
        folder.mkdir(parents=True, exist_ok=True)
        self.tls = tls
        self.flags = list(flags)
        self.token = token or secrets.token_hex(16)
        self.members = [self._plan(folder, f"etcd{i}") for i in range(size)]

    def _plan(self, folder: Path, name: str) -> Member:
        port = free_port()
        url = f"{'https' if self.tls else 'http'}://{HOST}:{port}"
        peer_url = f"http://{HOST}:{free_port()}"
        return Member(name, port, url, peer_url, folder / name, folder / f"{name}.log")

    def __enter__(self) -> Cluster:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def endpoints(self) -> str:
        """For --etcd."""
        return ",".join(member.url for member in self.members)

    def environment(self) -> dict[str, str]:
        """The variables that point Wattle's programs at this cluster."""
        variables = {"WATTLE_ETCD": self.endpoints}
        if self.tls:
            variables["WATTLE_ETCD_CACERT"] = str(self.tls.authority)
            variables["WATTLE_ETCD_CERT"] = str(self.tls.client_cert)
            variables["WATTLE_ETCD_KEY"] = str(self.tls.client_key)
        return variables

    def _identity(self, member: Member) -> list[str]:
        peers = ",".join(f"{each.name}={each.peer_url}" for each in self.members)
        return [
            f"--name={member.name}",
            f"--data-dir={member.data}",
            f"--initial-advertise-peer-urls={member.peer_url}",
            f"--initial-cluster={peers}",
            *([f"--initial-cluster-token={self.token}"] if self.token != DEFAULT_TOKEN else []),
        ]

    def launch(self, member: Member) -> None:
        """Does not wait for it."""
        command = [
            "etcd",
            *self._identity(member),
            f"--listen-peer-urls={member.peer_url}",
            f"--listen-client-urls={member.url}",
            f"--advertise-client-urls={member.url}",
            "--logger=zap",
            "--log-level=warn",
        ]
        if self.tls:
            command += [
                "--client-cert-auth",
                f"--trusted-ca-file={self.tls.authority}",
                f"--cert-file={self.tls.server_cert}",
                f"--key-file={self.tls.server_key}",
            ]
        with member.log.open("ab") as log:
            member.process = spawn(
                command + self.flags,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=plain_environment(),
            )

    def start(self, *members: Member) -> None:
        """Starts those named, or else all, unless they run. With a quorum, waits for service."""
        for member in members or self.members:
            if not member.running:
                self.kill(member)
                self.launch(member)
        if 2 * sum(member.process is not None for member in self.members) > len(self.members):
            self.wait_until_serving()

    def kill(self, *members: Member) -> None:
        """SIGKILL for those named, or else for all."""
        chosen = members or self.members
        processes = [member.process for member in chosen if member.process is not None]
        for process in processes:
            process.kill()
        for process in processes:
            process.wait()
        for member in chosen:
            member.process = None

    def restart(self, *members: Member) -> None:
        self.kill(*members)
        self.start(*members)

    def stop(self) -> None:
        self.kill()

    def request(self, member: Member, path: str, body: dict[str, Any]) -> dict[str, Any] | None:
        """One call to a member's gateway, as in "kv/range"; None if it fails."""
        connection = http.client.HTTPConnection(HOST, member.port, timeout=2)
        if self.tls:
            context = ssl.create_default_context(cafile=self.tls.authority)
            context.load_cert_chain(self.tls.client_cert, self.tls.client_key)
            connection = http.client.HTTPSConnection(HOST, member.port, timeout=2, context=context)
        try:
            headers = {"Grpc-Metadata-Hasleader": "true"}
            connection.request("POST", f"/v3/{path}", json.dumps(body), headers)
            response = connection.getresponse()
            return dict(json.load(response)) if response.status == http.client.OK else None
        except (OSError, http.client.HTTPException, ValueError):
            return None
        finally:
            connection.close()

    def _started(self) -> list[Member]:
        started = [member for member in self.members if member.process is not None]
        for member in started:
            if not member.running:
                raise ClusterError(f"{member.name} ended:\n{member.log.read_text()[-2000:]}")
        return started

    def call(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """Repeats the request until some member answers, so a write may be applied twice."""

        def attempt() -> dict[str, Any] | None:
            answers = (self.request(member, path, body) for member in self._started())
            return next(filter(None, answers), None)

        return wait_for(f"etcd to answer {path}", attempt)

    def wait_until_serving(self) -> None:
        """Until every started member answers a read that needs a quorum."""
        read = {"key": encode(b"\0")}
        wait_for(
            "etcd to serve",
            lambda: all(self.request(member, "kv/range", read) for member in self._started()),
        )

    def leader(self) -> Member:
        def find() -> Member | None:
            for member in self._started():
                status = self.request(member, "maintenance/status", {})
                if status and status.get("leader") == status["header"]["member_id"]:
                    return member
            return None

        return wait_for("a leader", find)

    def items(self, prefix: bytes = b"") -> dict[bytes, bytes]:
        """All keys that start with `prefix`, and their values."""
        stem = prefix.rstrip(b"\xff")
        end = stem[:-1] + bytes([stem[-1] + 1]) if stem else b"\0"
        found = self.call("kv/range", {"key": encode(prefix or b"\0"), "range_end": encode(end)})
        return {
            base64.b64decode(item["key"]): base64.b64decode(item.get("value", ""))
            for item in found.get("kvs", [])
        }

    def put(self, key: bytes, value: bytes) -> None:
        self.call("kv/put", {"key": encode(key), "value": encode(value)})

    def delete(self, key: bytes) -> None:
        self.call("kv/deleterange", {"key": encode(key)})

    def raft_index(self) -> int:
        return int(self.call("maintenance/status", {})["raftIndex"])

    def probe_health(self) -> None:
        """As a load balancer does. On etcd 3.4 each probe adds an entry to the Raft log."""
        for member in self.members:
            connection = http.client.HTTPConnection(HOST, member.port, timeout=2)
            with (
                contextlib.closing(connection),
                contextlib.suppress(OSError, http.client.HTTPException),
            ):
                connection.request("GET", "/health")
                connection.getresponse().read()

    def probe_until(self, index: int) -> None:
        """Makes the Raft log longer than that, without changing a key."""
        while self.raft_index() <= index:
            self.probe_health()
            self.request(self.members[0], "maintenance/alarm", {"action": "GET"})

    @contextlib.contextmanager
    def health_probes(self) -> Iterator[None]:
        done = threading.Event()

        def probe() -> None:
            while not done.wait(0.02):
                self.probe_health()

        thread = threading.Thread(target=probe)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def save_snapshot(self, file: Path) -> None:
        options = [f"--endpoints={self.leader().url}", f"--dial-timeout={PATIENCE:.0f}s"]
        if self.tls:
            options += [
                f"--cacert={self.tls.authority}",
                f"--cert={self.tls.client_cert}",
                f"--key={self.tls.client_key}",
            ]
        etcdctl("snapshot", "save", str(file), *options)

    def restore_snapshot(self, file: Path, token: str | None = None) -> None:
        """As docs/shared-keys.md says: the same names and URLs, and unless given a new token."""
        self.kill()
        self.token = token or secrets.token_hex(16)
        for member in self.members:
            shutil.rmtree(member.data)
            etcdctl("snapshot", "restore", str(file), *self._identity(member))
        self.start()


def encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


def etcdctl(*arguments: str) -> None:
    done = subprocess.run(
        ["etcdctl", *arguments], env=plain_environment(), capture_output=True, timeout=PATIENCE
    )
    if done.returncode != 0:
        raise ClusterError(f"etcdctl {' '.join(arguments)}: {done.stderr.decode()}")
