#!/usr/bin/env bash
# The NEON back end, with and without the SHA-2 and SHA-3 extensions.
source "$(dirname "$0")/../cross.sh"

need "${library_packages[@]}" "${aarch64_packages[@]}" python3
folder=$(cross aarch64-linux-gnu Linux)
# The lattice kernels do not depend on the extensions. Their tests compare with the portable ones.
mapfile -t arithmetic < <(with_vectors mlkem.vectors mldsa.vectors)
arithmetic+=(mlkem.kernels mldsa.arithmetic mldsa.encoding mldsa.rejections falcon.arithmetic
    falcon.encoding)
hashing=(ports.features hash.lanes merkle.one_time mlkem.known stateful.known)
mapfile -t everything < <(printf '%s\n' "${known_answers[@]}" "${arithmetic[@]}" "${hashing[@]}" | sort -u)

neon="WATTLE_BACKEND=neon"
emulate "$folder" "$neon EXTENSIONS=sha2,sha3 qemu-aarch64 -cpu max" "${everything[@]}"
emulate "$folder" "$neon EXTENSIONS=none HIDE_SHA2=1 qemu-aarch64 -cpu cortex-a53" "${hashing[@]}"
emulate "$folder" "$neon EXTENSIONS=sha2 qemu-aarch64 -cpu cortex-a53" ports.features mldsa.known
BINUTILS=aarch64-linux-gnu- python3 "$root/scripts/checks/objects.py" divisions "$root" "$folder"
