"""A 5 GiB pipe is signed and verified in under 16 MB: big_pipe.py BUILD_FOLDER."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

WATTLE = Path(sys.argv[1]).resolve() / "wattle"
MEBIBYTES = 5 * 1024
MOST_BYTES = 16_000_000


def pipe_through(folder: str, line: str, last_byte: bytes, expected_status: int) -> None:
    process = subprocess.Popen([WATTLE, *line.split()], stdin=subprocess.PIPE, cwd=folder)
    piece = bytes(2**20)
    for _ in range(MEBIBYTES - 1):
        process.stdin.write(piece)
    process.stdin.write(piece[:-1] + last_byte)
    # Not getrusage(), whose peak for a child starts at that of this interpreter.
    status = Path(f"/proc/{process.pid}/status").read_text()
    peak = 1024 * int(re.search(r"VmHWM:\s*(\d+) kB", status)[1])
    process.communicate()
    print(f"wattle {line}: exit {process.returncode}, at most {peak / 1e6:.1f} MB")
    if process.returncode != expected_status or peak >= MOST_BYTES:
        sys.exit(1)


with tempfile.TemporaryDirectory() as scratch:
    subprocess.run([WATTLE, "keygen", "-s", "ML-DSA-87", "-o", "k"], cwd=scratch, check=True)
    pipe_through(scratch, "sign -k k.key - -o sig", b"a", 0)
    pipe_through(scratch, "verify -p k.pub - --signature sig", b"a", 0)
    pipe_through(scratch, "verify -p k.pub - --signature sig", b"b", 1)
