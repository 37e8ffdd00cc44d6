#!/usr/bin/env bash
# A minute of TLS handshakes between nginx and a client of several threads, both on the provider.
source "$(dirname "$0")/../../scripts/common.sh"

conda_tool nginx >/dev/null
build_tests # again, now for nginx's OpenSSL too
WATTLE=$1/wattle python3 "$root/tests/provider/load.py"
