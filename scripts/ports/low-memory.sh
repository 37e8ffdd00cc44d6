#!/usr/bin/env bash
# The conformance of a build with WATTLE_LOW_MEMORY, on this machine and optimised for size.
source "$(dirname "$0")/../cross.sh"

need "${library_packages[@]}"
folder=$(variant low-memory gcc -Os -DWATTLE_LOW_MEMORY=ON -DWATTLE_PROGRAMS=OFF -DWATTLE_TESTS=ON \
    "-DWATTLE_FAMILIES=mlkem;mldsa")
mapfile -t published < <(with_vectors mlkem.vectors mldsa.vectors)
emulate "$folder" env "${published[@]}" mlkem.known mldsa.known mlkem.refusals mldsa.refusals
