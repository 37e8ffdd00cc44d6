"""What the tests of the client and of shared keys have in common."""

import contextlib
import os
import tempfile
from pathlib import Path

from etcd import Cluster, plain_environment

# A lone member has no one to wait for, so it may elect itself at once.
ALONE = ["--heartbeat-interval=10", "--election-timeout=100"]
# For calls that must succeed, however slow the machine.
PATIENT = {"WATTLE_ETCD_TIMEOUT": "120"}

_environment = plain_environment() | PATIENT
os.environ.clear()
os.environ.update(_environment)


@contextlib.contextmanager
def running_etcd(size=1, tls=None, flags=(), token=None):
    with tempfile.TemporaryDirectory() as folder:
        flags = [*flags, *(ALONE if size == 1 else [])]
        with Cluster(Path(folder), size, tls, flags, token) as cluster:
            yield cluster
