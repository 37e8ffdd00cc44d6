"""The openssl program (3.5 or later) in $WATTLE_OPENSSL. Without it, importing this gives up."""

import os
import shutil
import subprocess

from harness import give_up

OPENSSL = shutil.which(os.environ.get("WATTLE_OPENSSL", ""))
if OPENSSL is None:
    give_up("WATTLE_OPENSSL does not name an openssl program", "WATTLE_REQUIRE_OPENSSL")
OPENSSL = os.path.abspath(OPENSSL)


def openssl(line):
    done = subprocess.run([OPENSSL, *line.split()], capture_output=True, check=False)
    assert done.returncode == 0, f"openssl {line}: {done.stderr.decode()}"
    return done.stdout
