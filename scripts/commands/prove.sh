#!/usr/bin/env bash
# ./dev prove [quick | NAME]: see docs/security.md.
source "$(dirname "$0")/../common.sh"

need "${library_packages[@]}" python3 "${proof_packages[@]}"
mkdir -p "$root/build"
export WHY3CONFIG=$root/build/why3.conf WATTLE_JOBS=$jobs
# A larger young heap, and fewer collections of the old one.
export OCAMLRUNPARAM=s=4M,o=400
quietly why3 config detect
exec python3 "$root/scripts/prove.py" "$@"
