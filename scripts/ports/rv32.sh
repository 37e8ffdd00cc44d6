#!/usr/bin/env bash
# The example bootloader and the low-memory mode on RV32.
source "$(dirname "$0")/../common.sh"

need python3 "${firmware_packages[@]}"
build_programs
folder=$root/build/variants/board-rv32
configure "$folder" -DCMAKE_TOOLCHAIN_FILE="$root/cmake/rv32.cmake" -DWATTLE_BOARD=virt \
    "${board_options[@]}"
compile "$folder"
python3 "$root/scripts/boards.py" virt "$folder" "$root/build/wattle"
