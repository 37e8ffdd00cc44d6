#!/usr/bin/env bash
# What may use what, by the includes and by the symbols of the main build.
source "$(dirname "$0")/../common.sh"

need python3 binutils
build_programs
python3 "$root/scripts/checks/sources.py" "$root"
python3 "$root/scripts/checks/objects.py" order "$root" "$root/build"
