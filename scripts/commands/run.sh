#!/usr/bin/env bash
# ./dev run ARGUMENT...
source "$(dirname "$0")/../common.sh"

build_programs </dev/null
exec "$root/build/wattle" "$@"
