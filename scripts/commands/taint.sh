#!/usr/bin/env bash
# ./dev taint [LEVEL...]. Secrets are marked as uninitialised memory, so that a memory checker
# reports each branch and address that depends on one. A level is O0, O2, Os, or a release's O3.
source "$(dirname "$0")/../common.sh"

readonly REPORTED=97
export MSAN_OPTIONS=exitcode=$REPORTED
# The cheap rules call more bits secret than the exact ones, and never fewer.
valgrind=(valgrind --quiet --error-exitcode="$REPORTED" --expensive-definedness-checks=no
    --leak-check=no --px-default=sp-at-mem-access --px-file-backed=sp-at-mem-access)
# A long run of vector code overflows valgrind's translator.
short_blocks=--vex-guest-max-insns=20
# Reports name the function. Lines take a sixth longer to compile, and $WATTLE_TAINT_LINES asks for
# them. valgrind 3.19 cannot read clang's DWARF 5.
lines=${WATTLE_TAINT_LINES:+-g1 -gdwarf-4}

# build_taint COMPILER CHECKER LEVEL C_FLAGS: prints the program's path.
build_taint() {
    local folder hasty="" flags="-$3 -DNDEBUG $lines $4"
    case $1:$2:$3 in
    # valgrind checks these.
    *:msan:*) hasty="portable;emulated;avx2" ;;
    # valgrind cannot run these, and `./dev check objects` scans them in the main build.
    gcc:valgrind:O3) hasty="avx512;vbmi;shani;vaes" ;;
    esac
    [[ $1 != clang ]] || flags+=" $few_intrinsics"
    say "building with $1 -$3 for $2"
    folder=$(variant "taint-$1-$2-$3" "$1" "$flags" -DWATTLE_TAINT="$2" -DWATTLE_TESTS=ON \
        -DWATTLE_PROGRAMS=OFF -DWATTLE_HASTY_KERNELS="$hasty") && compile "$folder" taint &&
        find "$folder" -type f -name taint
}

# check_backend LABEL COMMAND...
check_backend() {
    local status=0
    "${@:2}" ||
        fail "$1: a secret leaks, or the cases did not run; WATTLE_TAINT_LINES=1 adds line numbers"
    "${@:2}" --leak &>/dev/null || status=$?
    ((status == REPORTED)) || fail "$1: the planted leak went unreported (status $status)"
    say "$1: no leak, and the planted one was caught"
}

check_level() {
    local level=$1 compiler program rule rules=(divisions) flags=""
    if [[ $level == Os ]]; then
        # As a bootloader's library is built, so that this is also the scan of such objects.
        rules+=(freestanding) flags="-ffreestanding -fno-stack-protector"
    fi
    for compiler in gcc clang; do
        program=$(build_taint $compiler valgrind "$level" "$flags")
        for rule in "${rules[@]}"; do
            python3 "$root/scripts/checks/objects.py" "$rule" "$root" "$(dirname "$program")"
        done
        check_backend "portable, $compiler -$level" "${valgrind[@]}" "$program" portable
        if cpu_has avx2; then
            check_backend "avx2, $compiler -$level" "${valgrind[@]}" $short_blocks "$program" avx2
        else
            say "avx2 NOT CHECKED: this CPU lacks it"
        fi
    done
    # valgrind hides AVX-512 from the program.
    if cpu_has avx512vl; then
        program=$(build_taint clang msan "$level" "-fsanitize=memory -fno-omit-frame-pointer")
        check_backend "avx512, clang -$level" "$program" avx512
    else
        say "avx512 NOT CHECKED: this CPU lacks it"
    fi
}

(($# > 0)) || set -- O3
for level in "$@"; do
    [[ $level =~ ^O[023s]$ ]] || die "a level is O0, O2, O3 or Os, not '$level'"
done
need "${test_packages[@]}" "${clang_packages[@]}" llvm valgrind
for level in "$@"; do
    check_level "$level"
done
