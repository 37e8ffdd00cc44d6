#!/usr/bin/env bash
# ./dev cluster [-s SCHEME]... [--nodes N] [--delay MS] [--bandwidth MBIT/S] [--json]
source "$(dirname "$0")/../common.sh"

need "${cluster_packages[@]}"
build_programs </dev/null
exec python3 "$root/scripts/cluster/measure.py" "$root/build/wattle" "$@"
