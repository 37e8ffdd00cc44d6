#!/usr/bin/env bash
# ./dev taint. Secrets are marked as uninitialised memory, so that a memory checker reports each
# branch and address that depends on one.
source "$(dirname "$0")/../common.sh"

readonly REPORTED=97
export MSAN_OPTIONS=exitcode=$REPORTED
# Shorter blocks, since a long run of vector code overflows valgrind's translator.
valgrind=(valgrind --quiet --vex-guest-max-insns=20 --error-exitcode="$REPORTED")

# build_taint COMPILER CHECKER C_FLAGS: optimised like a release. Prints the program's path.
build_taint() {
    local folder
    say "building with $1 for $2"
    folder=$(variant "taint-$1-$2" "$1" "-O3 -DNDEBUG $3" -DWATTLE_TAINT="$2" -DWATTLE_TESTS=ON \
        -DWATTLE_PROGRAMS=OFF) && compile "$folder" taint &&
        find "$folder" -type f -name taint
}

# check_backend LABEL COMMAND...
check_backend() {
    local status=0
    "${@:2}" || fail "$1: a secret leaks, or the cases did not run"
    "${@:2}" --leak &>/dev/null || status=$?
    ((status == REPORTED)) || fail "$1: the planted leak went unreported (status $status)"
    say "$1: no leak, and the planted one was caught"
}

(($# == 0)) || die "taint takes no arguments"
need "${test_packages[@]}" "${clang_packages[@]}" llvm valgrind

for compiler in gcc clang; do
    # valgrind 3.19 cannot read clang's DWARF 5.
    program=$(build_taint $compiler valgrind "-g1 -gdwarf-4")
    python3 "$root/scripts/checks/objects.py" divisions "$root" "$(dirname "$program")"
    check_backend "portable, $compiler" "${valgrind[@]}" "$program" portable
    if cpu_has avx2; then
        check_backend "avx2, $compiler" "${valgrind[@]}" "$program" avx2
    else
        say "avx2 NOT CHECKED: this CPU lacks it"
    fi
done

# valgrind hides AVX-512 from the program.
if cpu_has avx512vl; then
    program=$(build_taint clang msan "-g1 -fsanitize=memory -fno-omit-frame-pointer")
    check_backend "avx512, clang" "$program" avx512
else
    say "avx512 NOT CHECKED: this CPU lacks it"
fi
