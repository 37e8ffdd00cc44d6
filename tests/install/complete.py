"""complete.py SHARE: types into a real bash and zsh, with the completion installed there."""

import os
import pty
import select
import sys
import time
from pathlib import Path

CASES = {
    "keyg": "keygen",
    "key spl": "key split",
    "ledger tran": "ledger transactions",
    "sign --determ": "sign --deterministic",
    "ledger send chain --amo": "ledger send chain --amount",
    "keygen -s ML-DSA-6": "keygen -s ML-DSA-65",
    "key public --format=de": "key public --format=der",
    "ledger init chain --layout fu": "ledger init chain --layout full-keys",
    "compare --for fi": "compare --for firmware",
    "bench --agai": "bench --against",
    "verify only": "verify only.file",
}


def read_until(terminal, marker):
    text, deadline = b"", time.monotonic() + 120
    while marker not in text:
        assert time.monotonic() < deadline, text
        if select.select([terminal], [], [], 1)[0]:
            text += os.read(terminal, 4096)


def check(shell, setup):
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(shell[0], shell, {**os.environ, "TERM": "dumb", "HOME": os.getcwd()})
    os.write(terminal, f"{setup}; echo $((6 * 7))done\n".encode())
    read_until(terminal, b"42done")
    for typed, expected in CASES.items():
        # After the tab, the line is turned into one that writes itself down.
        os.write(terminal, f"wattle {typed}\t >line; echo $((6 * 7))done\x01echo \n".encode())
        read_until(terminal, b"42done")
        completed = Path("line").read_text().strip()
        assert completed == f"wattle {expected}", f"{shell[0]}: {typed} became {completed}"
    os.write(terminal, b"exit\n")
    os.waitpid(child, 0)


share = sys.argv[1]
Path("only.file").touch()
check(["bash", "--norc"], f"source {share}/bash-completion/completions/wattle")
check(
    ["zsh", "-f"],
    f"bindkey -e; fpath=({share}/zsh/*(/) $fpath); autoload compinit; compinit -u -D",
)
