#!/usr/bin/env bash
# Plants a fault for each rule of sources.py and objects.py, to show that they can fail.
source "$(dirname "$0")/../common.sh"

need "${library_packages[@]}" python3 binutils clang
PYTHONPATH=$root/scripts/checks python3 "$root/tests/checks/planted_faults.py"
