"""A node's link to etcd, as a relay on loopback that delays and paces the real traffic.

It ends TCP on both sides, so it has no slow start and loses no packet.
"""

from __future__ import annotations

import asyncio
import contextlib
import threading
import time
from dataclasses import dataclass

from etcd import HOST

PIECE_BYTES = 16384


@dataclass(frozen=True)
class Shape:
    delay: float = 0  # seconds, each way
    bits_per_second: float = 0  # each way; zero is no limit

    def sending_seconds(self, size: float) -> float:
        return 8 * size / self.bits_per_second if self.bits_per_second else 0


class Link:
    """All connections through it share its bandwidth. `shape` may be changed at any time."""

    def __init__(self, port: int) -> None:
        self.shape = Shape()
        self._port = port
        self._free_at = [0.0, 0.0]  # towards etcd, and back
        self._ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True)
        self._thread.start()
        self._ready.wait()

    async def _serve(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._closing = asyncio.Event()
        server = await asyncio.start_server(self._connect, HOST, 0)
        self.url = f"http://{HOST}:{server.sockets[0].getsockname()[1]}"
        self._ready.set()
        await self._closing.wait()
        server.close()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection(HOST, self._port)
            with contextlib.closing(far_writer):
                await asyncio.gather(
                    self._carry(0, reader, far_writer), self._carry(1, far_reader, writer)
                )

    async def _carry(
        self, way: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while True:
                arrival, piece = await in_flight.get()
                await asyncio.sleep(arrival - time.monotonic())
                if not piece:
                    writer.close()
                    return
                writer.write(piece)

        delivering = asyncio.create_task(deliver())
        piece = b"-"
        while piece:
            piece = await reader.read(PIECE_BYTES)
            start = max(time.monotonic(), self._free_at[way])
            self._free_at[way] = start + self.shape.sending_seconds(len(piece))
            in_flight.put_nowait((self._free_at[way] + self.shape.delay, piece))
        await delivering

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
