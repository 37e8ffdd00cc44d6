"""Kills 10,000 signers at random moments, two at a time on one key: no one-time key may sign two
things, every signature that got out must verify, and the key must live.

Usage: random_kills.py BUILD_FOLDER [KILLS]
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["WATTLE"] = str(Path(sys.argv[1]).resolve() / "wattle")
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
sys.dont_write_bytecode = True

from harness import WATTLE, read, write  # noqa: E402
from leaves import HSS_DEEP, Ledger, next_leaf_in, remove_cache  # noqa: E402

SIGNERS = ("a", "b")
FILES = 3


def wattle(*words):
    return subprocess.run([WATTLE, *words], capture_output=True, check=True)


def start(folder):
    line = [WATTLE, "sign", "-k", "h.key", *(f"{folder}/{i}" for i in range(FILES))]
    return subprocess.Popen(line, stderr=subprocess.PIPE)


def collect(ledger, size):
    """Takes finished signatures, and complete ones that still have their temporary name."""
    found = [
        path for folder in SIGNERS for path in Path(folder).iterdir() if not path.name.isdigit()
    ]
    finished = [str(path.with_suffix("")) for path in found if path.suffix == ".sig"]
    if finished:
        wattle("verify", "-p", "h.pub", *finished)
    # A kill can leave one file under both names.
    for signature in {path.stat().st_ino: read(path) for path in found}.values():
        if len(signature) == size:
            ledger.add(signature)
    for path in found:
        path.unlink()


def main(wanted):
    wattle("keygen", "-s", HSS_DEEP, "-o", "h")
    for folder in SIGNERS:
        os.mkdir(folder)
        for i in range(FILES):
            write(f"{folder}/{i}", f"{folder}{i}".encode())
    ledger = Ledger(HSS_DEEP)
    first = wattle("sign", "-k", "h.key", "a/0", "-o", "-").stdout
    ledger.add(first)
    chance = random.Random(1)
    kills, window = 0, 0.02
    while kills < wanted:
        if chance.random() < 0.02:
            remove_cache("h.key")
        for signer in [start(folder) for folder in SIGNERS]:
            time.sleep(chance.uniform(0, window))
            signer.kill()
            message = signer.communicate()[1]
            assert signer.returncode in (0, -signal.SIGKILL) and b"restored" not in message, message
            kills += signer.returncode != 0
            # Settles where one signer in five finishes, so that the kills cover the whole run.
            window *= 1.01 if signer.returncode else 0.96
        collect(ledger, len(first))
    last = ledger.add(wattle("sign", "-k", "h.key", "a/0", "-o", "-").stdout)
    wasted = next_leaf_in("h.key") - len(ledger.leaves)
    assert last == max(ledger.leaves) and wasted > 0 and len(ledger.leaves) > kills // 10
    print(f"{kills} kills, {len(ledger.leaves)} signatures, {wasted} leaves wasted, none repeated")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["XDG_STATE_HOME"] = os.path.abspath("state")
    main(int(sys.argv[2]) if len(sys.argv) > 2 else 10000)
