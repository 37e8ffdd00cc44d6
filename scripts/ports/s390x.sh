#!/usr/bin/env bash
# The portable code on a big-endian processor.
source "$(dirname "$0")/../cross.sh"

need "${library_packages[@]}" gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user
mapfile -t published < <(with_vectors mlkem.vectors mldsa.vectors falcon.vectors)
emulate "$(cross s390x-linux-gnu Linux)" qemu-s390x "${known_answers[@]}" "${published[@]}" \
    boot.boot stateful.cache
