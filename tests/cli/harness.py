"""Runs the built program in a scratch folder, with no terminal unless a test asks for one."""

import base64
import fcntl
import json
import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import termios
import unittest
from pathlib import Path

WATTLE = os.path.abspath(os.environ["WATTLE"])
SIGNER = "ML-DSA-44"
KEM = "ML-KEM-512"


def give_up(reason, required_by):
    """Ends a script that lacks something: as skipped, or as failed if that variable is set."""
    if os.environ.get(required_by):
        sys.exit(f"{reason}, and {required_by} is set")
    print(f"SKIPPED: {reason}")
    sys.exit(77)


def der_of(pem):
    return base64.b64decode(re.search(rb"-----\n(.*?)-----END", pem, re.S)[1])


def pem_of(label, der):
    return b"-----BEGIN %s-----\n%s-----END %s-----\n" % (label, base64.encodebytes(der), label)


def element(tag, *parts):
    contents = b"".join(parts)
    size = len(contents).to_bytes((len(contents).bit_length() + 7) // 8 or 1, "big")
    return (
        bytes([tag]) + (size if len(contents) < 128 else bytes([128 + len(size)]) + size) + contents
    )


def read(path):
    return Path(path).read_bytes()


def write(path, contents):
    Path(path).write_bytes(contents)
    return path


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


class Terminal:
    """The program with a terminal of its own for prompts and messages, and a pipe for data."""

    def __init__(self, line):
        self.master, slave = pty.openpty()
        self.shown = b""
        self.process = subprocess.Popen(
            [WATTLE, *line.split()],
            stdin=subprocess.PIPE,
            stdout=slave,
            stderr=slave,
            bufsize=0,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def watch(self, seconds):
        """False once nothing more comes."""
        try:
            ready = select.select([self.master], [], [], seconds)[0]
            more = os.read(self.master, 4096) if ready else b""
        except OSError:
            return False
        self.shown += more
        return bool(more)

    def answer(self, question, text):
        while question not in self.shown:
            assert self.watch(60), self.shown
        os.write(self.master, text + b"\n")

    def finish(self, data=b""):
        self.process.communicate(data, timeout=60)
        while self.watch(0):
            pass
        os.close(self.master)
        return self.process.returncode


class Case(unittest.TestCase):
    """Starts each test with a signing pair `s`, a KEM pair `k` and a file `data`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        write("data", b"release 1.0\n")
        self.wattle(f"keygen -s {SIGNER} -o s")
        self.wattle(f"keygen -s {KEM} -o k")

    def wattle(self, line, *more, status=0, says=(), env=(), **options):
        """Asserts the exit status and the phrases on standard error; returns standard output."""
        options.setdefault("stdout", subprocess.PIPE)
        if "stdin" not in options:
            options.setdefault("input", b"")
        done = subprocess.run(
            [WATTLE, *line.split(), *more],
            stderr=subprocess.PIPE,
            env={**os.environ, **dict(env)},
            start_new_session=True,
            timeout=120,
            check=False,
            **options,
        )
        self.message = done.stderr.decode(errors="replace")
        if status is not None:
            self.assertEqual(done.returncode, status, f"wattle {line}: {self.message}")
        self.status = done.returncode
        for phrase in says:
            self.assertIn(phrase, self.message)
        return done.stdout

    def refused(self, line, *says, **options):
        """Exit status 2, these phrases, and no file changed."""
        before = folder_contents()
        self.wattle(line, status=2, says=says, **options)
        self.assertEqual(folder_contents(), before)

    def show(self, line, *more):
        return json.loads(self.wattle(f"key show --json {line}", *more))
