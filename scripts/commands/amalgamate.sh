#!/usr/bin/env bash
# ./dev amalgamate FAMILY FOLDER: writes that family's small verifier as one C file and one header.
source "$(dirname "$0")/../common.sh"

need python3 gcc
exec python3 "$root/scripts/amalgamate" "$@"
