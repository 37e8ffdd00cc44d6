#!/usr/bin/env bash
# What may use what, by the includes and by the symbols of the main build.
source "$(dirname "$0")/../common.sh"

need python3 binutils
build_programs
status=0
python3 "$root/scripts/checks/sources.py" "$root" || status=1
python3 "$root/scripts/checks/objects.py" order "$root" "$root/build" || status=1
exit $status
