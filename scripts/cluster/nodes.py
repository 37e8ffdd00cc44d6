"""Ledger nodes as child processes, for tests and for `./dev cluster`."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from etcd import PATIENCE, ClusterError, spawn, wait_for

Event = dict[str, Any]


class Node:
    """What it prints gathers beside its folder, over all of its runs."""

    def __init__(self, wattle: str, folder: Path, environment: Mapping[str, str]) -> None:
        self.command = [wattle, "ledger", "node", str(folder), "--json"]
        self.folder = folder
        self.environment = dict(environment)
        self.output = folder.with_suffix(".events")
        self.errors = folder.with_suffix(".errors")
        self.process: subprocess.Popen[bytes] | None = None
        self.readiness = 0
        self.forget()

    def forget(self) -> None:
        self.output.write_bytes(b"")
        self.errors.write_bytes(b"")

    def start(self, *options: str) -> None:
        self.kill()
        self.readiness = len(self.events("ready"))
        with self.output.open("ab") as output, self.errors.open("ab") as errors:
            # In a group of its own, so that Ctrl-C reaches only the parent, which then ends it.
            self.process = spawn(
                [*self.command, *options],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                env=self.environment,
                start_new_session=True,
            )

    def events(self, kind: str) -> list[Event]:
        whole_lines = self.output.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, whole_lines) if event["event"] == kind]

    def messages(self) -> str:
        return self.errors.read_text()

    def check_running(self) -> None:
        if self.process is None or self.process.poll() is not None:
            raise ClusterError(f"the node on {self.folder.name} ended:\n{self.messages()[-2000:]}")

    def wait_until_ready(self) -> None:
        def is_ready() -> bool:
            self.check_running()
            return len(self.events("ready")) > self.readiness

        wait_for(f"the node on {self.folder.name} to catch up", is_ready)

    def wait_for_transactions(self, count: int) -> list[Event]:
        """The events of its blocks, once they hold that many."""

        def blocks() -> list[Event] | None:
            self.check_running()
            found = self.events("block")
            return found if sum(block["transactions"] for block in found) >= count else None

        return wait_for(f"{count} transactions on {self.folder.name}", blocks, 5 * PATIENCE)

    def stop(self) -> Event:
        """Asks it to stop, and returns its last event."""
        self.check_running()
        assert self.process is not None
        self.process.terminate()
        if self.process.wait(2 * PATIENCE) != 0:
            raise ClusterError(f"the node on {self.folder.name} failed:\n{self.messages()[-2000:]}")
        self.process = None
        return self.events("stopped")[-1]

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            self.process = None
