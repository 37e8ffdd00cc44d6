#!/usr/bin/env bash
# AArch64 instructions of each operation from raw bytes, as a table. These are not times.
source "$(dirname "$0")/../cross.sh"

need "${library_packages[@]}" "${aarch64_packages[@]}"
folder=$(variant aarch64-release aarch64-linux-gnu-gcc "-O3 -DNDEBUG" -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DWATTLE_PROGRAMS=OFF -DWATTLE_TESTS=ON)
compile "$folder" ports.operation
program=$folder/tests/ports.operation
sample=$folder/sample

# count CPU SCHEME BACKEND OPERATION: QEMU logs each block once as it translates it, with a line for
# each instruction, and then a line whenever it runs the block.
count() {
    qemu-aarch64 -cpu "$1" -d in_asm,exec,nochain -D /dev/stdout "$program" "$2" "$sample" "${@:3}" |
        awk '/^IN:/ { size = 0; fresh = 1 } /^0x/ { size++ }
             /^Trace/ { if (fresh) sizes[$3] = size; fresh = 0; total += sizes[$3] }
             END { print total }'
}

thousands() {
    echo $((($(count "$@") - $(count "${@:1:3}" none) + 500) / 1000)) |
        sed -E 's/([0-9])([0-9]{3})$/\1,\2/'
}

echo "| Thousands of instructions | Portable | NEON | With SHA-2 and SHA-3 |"
echo "|---|---:|---:|---:|"
while read -r scheme operations; do
    qemu-aarch64 "$program" "$scheme" "$sample"
    for operation in $operations; do
        echo "| $scheme $operation | $(thousands max "$scheme" portable "$operation") |" \
            "$(HIDE_SHA2=1 thousands cortex-a53 "$scheme" neon "$operation") |" \
            "$(thousands max "$scheme" neon "$operation") |"
    done
done <<'ROWS'
ML-KEM-768 keygen encap decap
ML-DSA-65 keygen sign verify
Falcon-512 verify
LMS-SHA256-H5-W4 verify
XMSSMT-SHA2_20/4_256 verify
SLH-DSA-SHA2-128f keygen
SLH-DSA-SHAKE-128f keygen
ROWS
