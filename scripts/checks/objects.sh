#!/usr/bin/env bash
# No division in secret code, and no need for a C library. Whether a division by a constant becomes
# an instruction depends on the compiler and on its options, so several builds are scanned.
source "$(dirname "$0")/../common.sh"

need python3 binutils clang
build_programs
python3 "$root/scripts/checks/objects.py" divisions "$root" "$root/build"

status=0
for compiler in gcc clang; do
    for level in -O2 -Os; do
        say "freestanding, $compiler $level"
        # Unrolled, the vector kernels compile slowly. The main build and the taint check scan those.
        vector=OFF
        [[ $level != -Os ]] || vector=ON
        folder=$(variant "bare-$compiler$level" $compiler "$level -DNDEBUG" -DWATTLE_HOST=OFF \
            -DWATTLE_PROGRAMS=OFF -DWATTLE_VECTOR=$vector)
        compile "$folder"
        for rule in divisions freestanding; do
            python3 "$root/scripts/checks/objects.py" $rule "$root" "$folder" || status=1
        done
    done
done
exit $status
