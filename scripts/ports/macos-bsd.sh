#!/usr/bin/env bash
# The library compiled and linked against other systems' headers, which Zig's C compiler carries.
# Nothing is run.
source "$(dirname "$0")/../common.sh"

need "${library_packages[@]}"
zig=$(conda_tool zig)
export ZIG_GLOBAL_CACHE_DIR=$root/build/variants/zig-cache
for pair in aarch64-macos:Darwin x86_64-freebsd:FreeBSD x86_64-netbsd:NetBSD; do
    target=${pair%:*}
    folder=$(variant "$target" "$zig;cc;-target;$target" -O1 -DCMAKE_SYSTEM_NAME="${pair#*:}" \
        -DCMAKE_AR="$(command -v ar)" -DCMAKE_RANLIB="$(command -v true)" \
        -DCMAKE_INSTALL_NAME_TOOL="$(command -v true)" -DWATTLE_SHARED=ON -DWATTLE_PROGRAMS=OFF \
        -DWATTLE_VECTOR=OFF "-DWATTLE_FAMILIES=mldsa;lms")
    compile "$folder" wattle_shared
    "$zig" cc -target "$target" "$root/tests/install/sign.c" -I "$root/include" -L "$folder" \
        -lwattle -o "$folder/sign"
    "$zig" cc -target "aarch64-${target#*-}" -std=c11 -Wall -Werror -DWT_ARM_KERNELS \
        -DWT_HOSTED -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -D_NETBSD_SOURCE -I "$root/src" -I "$root/include" \
        -c "$root/src/host/posix/system.c" -o "$folder/arm_system.o"
    say "$target: linked"
done
