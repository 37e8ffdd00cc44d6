#!/usr/bin/env bash
# No division in secret code, and no need for a C library. Whether a division by a constant becomes
# an instruction depends on the compiler and on its options, so several builds are scanned.
source "$(dirname "$0")/../common.sh"

need python3 binutils clang
build_programs
python3 "$root/scripts/checks/objects.py" divisions "$root" "$root/build"

status=0
# `./dev taint Os` scans its own builds for both, with the vector kernels.
for compiler in gcc clang; do
    say "freestanding, $compiler -O2"
    folder=$(variant "bare-$compiler-O2" $compiler "-O2 -DNDEBUG" -DWATTLE_HOST=OFF \
        -DWATTLE_PROGRAMS=OFF -DWATTLE_VECTOR=OFF)
    compile "$folder"
    for rule in divisions freestanding; do
        python3 "$root/scripts/checks/objects.py" $rule "$root" "$folder" || status=1
    done
done
exit $status
