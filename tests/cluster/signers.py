"""What the tests of bound keys share: machines, the stored formats, and a running signer."""

import base64
import hashlib
import os
import struct
import subprocess
import tempfile
from pathlib import Path

import fixtures  # noqa: F401 (cleans the environment)
from etcd import spawn
from harness import WATTLE, read
from leaves import LMS, StatefulCase

COUNTER = struct.Struct(">16sIIQQQ16s32s32s32s32s")
COUNTER_FIELDS = [
    "name",
    "version",
    "halt",
    "cluster",
    "term",
    "index",
    "epoch",
    "first",
    "base",
    "next",
    "end",
]


def number(data):
    return int.from_bytes(data, "big")


def leaf(value):
    return value.to_bytes(32, "big")


def summed(data):
    return data + hashlib.sha3_256(data).digest()


def counter_fields(value):
    assert value == summed(value[:-32])
    return dict(zip(COUNTER_FIELDS, COUNTER.unpack(value[:-32]), strict=True))


def counter_with(value, **changes):
    return summed(COUNTER.pack(*(counter_fields(value) | changes).values()))


def counter_key(path):
    file = read(path)
    public_key = file[188 : 188 + number(file[180:184])]
    return (
        f"/wattle/v1/keys/{hashlib.sha3_256(public_key).hexdigest()}/{file[32:48].hex()}".encode()
    )


def record_path(path):
    return Path(os.environ["XDG_STATE_HOME"], "wattle/leases", read(path)[32:48].hex())


class BoundCase(StatefulCase):
    """After bind(), `b.key` has leaves 2 to 21 of `h.key`, and sign() checks every leaf."""

    cluster = None

    def bind(self, count=20):
        self.make(LMS)
        self.assertEqual([self.sign(), self.sign()], [0, 1])
        self.wattle(f"key bind h.key -o b.key --count {count} --etcd {self.cluster.endpoints}")
        self.counter_key = counter_key("b.key")

    def counter(self):
        return self.cluster.items(self.counter_key)[self.counter_key]

    def assert_stopped(self, state, cause):
        self.wattle("sign -k b.key data", status=2, says=[cause, "wattle key advance"])
        self.assertFalse(os.path.exists("data.sig"))
        shown = self.show_anyway()
        self.assertEqual((self.status, shown["counter"]), (2, state))
        self.assertNotIn("remaining", shown)

    def show_anyway(self, *more):
        lines = self.wattle("key show b.key", *more, status=None).decode().splitlines()
        return dict(line.split(None, 1) for line in lines)


class LineSigner:
    """`wattle sign --lines`, running."""

    def __init__(self, key, *options, **variables):
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by finish)
        self.process = spawn(
            [WATTLE, "sign", "-k", key, "--lines", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env={**os.environ, **variables},
        )

    def sign(self, lines):
        """The signatures, of which there are fewer if the signer ends."""
        try:
            os.write(self.process.stdin.fileno(), b"".join(line + b"\n" for line in lines))
        except BrokenPipeError:
            return []
        answers = [self.process.stdout.readline() for _ in lines]
        return [base64.b64decode(answer) for answer in answers if answer.endswith(b"\n")]

    def finish(self):
        """The exit status and the messages."""
        self.process.communicate(timeout=120)
        with self.errors:
            self.errors.seek(0)
            return self.process.returncode, self.errors.read().decode()
