#!/usr/bin/env bash
# ./dev prove [quick | NAME]: see docs/security.md.
source "$(dirname "$0")/../common.sh"

need "${library_packages[@]}" python3 "${proof_packages[@]}"
mkdir -p "$root/build"
export WHY3CONFIG=$root/build/why3.conf WATTLE_JOBS=$jobs
quietly why3 config detect
exec python3 "$root/scripts/prove.py" "$@"
