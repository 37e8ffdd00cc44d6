"""load.py [SECONDS]: a client's threads and nginx's forked workers, all on the provider and all
with ML-DSA certificates, shake hands for a minute. Halfway, nginx reloads. Nothing may fail
or grow.
"""

import collections
import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from programs import HYBRID, NGINX, Log, certify, enter_scratch_folder, nginx, wait_until

WORKERS = 2
# The allocator's slack. Losing one block of 32 bytes in each of 20,000 handshakes is more.
MOST_GROWTH_KIB = 512


def workers_of(server):
    return set(Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split())


def holdings(process):
    """Its KiB of heap and stack, and its open files."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]), len(os.listdir(f"/proc/{process}/fd"))


def assert_steady(processes, seconds):
    """Gives them a fifth of the time to settle."""
    time.sleep(seconds / 5)
    before = {process: holdings(process) for process in processes}
    time.sleep(seconds * 4 / 5)
    for process, (memory, files) in before.items():
        memory_now, files_now = holdings(process)
        print(f"process {process}: {memory} KiB, and then {memory_now}")
        assert memory_now - memory <= MOST_GROWTH_KIB and files_now - files <= 8, process


def main(seconds):
    certify(NGINX.stock, "ML-DSA-65")
    served, asked = Log(NGINX.folder), Log(NGINX.folder)
    asks = "ssl_verify_client on; ssl_client_certificate server-root.crt;"
    with nginx(NGINX, served.env, WORKERS, asks) as server:
        command = [f"{NGINX.folder}/load", str(server.port), str(seconds + 5)]
        with subprocess.Popen(
            command, env=os.environ | asked.env, stdout=subprocess.PIPE
        ) as client:
            wait_until(lambda: len(workers_of(server)) == WORKERS, "no workers")
            old = workers_of(server)
            assert_steady([client.pid, server.pid, *old], seconds / 2)
            server.send_signal(signal.SIGHUP)
            wait_until(lambda: not old & workers_of(server), "the old workers stay")
            new = workers_of(server)
            assert_steady([client.pid, server.pid, *new], seconds / 2)
            output = client.communicate()[0]
        assert client.returncode == 0
    assert Path("server.txt").read_text() == "", Path("server.txt").read_text()

    count = int(output)
    assert asked.counts() == {
        f"keygen {HYBRID}": count,
        f"decap {HYBRID}": count,
        "sign ML-DSA-65": count,
        "verify ML-DSA-65": asked.counts()["verify ML-DSA-65"],
        "prepare ML-DSA-65": 2,  # its own key and the root's
    }, asked.counts()
    assert asked.counts()["verify ML-DSA-65"] >= 2 * count
    assert served.counts()[f"encap {HYBRID}"] == served.counts()["sign ML-DSA-65"] == count
    signers = collections.Counter(who for who, what, _ in served.lines() if what == "sign")
    assert set(signers) == old | new and len(signers) == 2 * WORKERS, signers
    print(f"{count} handshakes, shared as {sorted(signers.values())}")


if __name__ == "__main__":
    with contextlib.ExitStack() as stack:
        enter_scratch_folder(stack)
        main(int(sys.argv[1]) if sys.argv[1:] else 60)
