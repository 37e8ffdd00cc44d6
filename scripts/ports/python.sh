#!/usr/bin/env bash
# The Python package as a user gets it, outside the checkout: from the wheel, the source archive and
# a git URL. The build back end is the one beside the oldest Python, so no index is asked.
source "$(dirname "$0")/../common.sh"

need git binutils
oldest=$(conda_tool python-oldest)
newest=$(conda_tool python-newest)
built=$(bash "$root/scripts/commands/wheel.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# try NAME PYTHON SOURCE
try() {
    say "installing from the $1"
    "$2" -m venv --system-site-packages --without-pip "$work/$1"
    quietly "$1/bin/python" -m pip install --no-index --no-build-isolation --no-cache-dir "$3"
    quietly "$1/bin/python" -m unittest discover -s "$root/tests/python" -p test_guide.py ||
        fail "the guide, installed from the $1"
    if objdump -p "$1"/lib/python3.??/site-packages/wattle/_core.abi3.so |
        grep -E 'NEEDED +lib(crypto|wattle|python)|R(UN)?PATH'; then
        fail "the module from the $1 needs more than the C library"
    fi
}

try wheel "$newest" "$(tail -n 1 <<<"$built")"
try archive "$oldest" "$(head -n 1 <<<"$built")"
try repository "$oldest" "git+file://$root"
