#!/usr/bin/env bash
# The portable code on a 32-bit processor.
source "$(dirname "$0")/../cross.sh"

need "${library_packages[@]}" gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user
mapfile -t published < <(with_vectors mlkem.vectors mldsa.vectors falcon.vectors)
emulate "$(cross arm-linux-gnueabihf Linux)" qemu-arm "${known_answers[@]}" "${published[@]}" \
    boot.boot stateful.cache
