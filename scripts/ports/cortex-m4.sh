#!/usr/bin/env bash
# The example bootloader and the low-memory mode on Cortex-M4.
source "$(dirname "$0")/../common.sh"

need python3 "${cortex_packages[@]}"
build_programs
folder=$root/build/variants/board-cortex-m4
configure "$folder" -DCMAKE_TOOLCHAIN_FILE="$root/cmake/cortex-m4.cmake" -DWATTLE_BOARD=mps2-an386 \
    "${board_options[@]}"
compile "$folder"
BINUTILS=arm-none-eabi- python3 "$root/scripts/checks/objects.py" divisions "$root" "$folder"
python3 "$root/scripts/boards.py" mps2-an386 "$folder" "$root/build/wattle"
