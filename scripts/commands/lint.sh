#!/usr/bin/env bash
# ./dev lint [FILE...]. Every tool runs even after one has failed.
source "$(dirname "$0")/../common.sh"

failed=()

# step NAME COMMAND...
step() {
    say "$1"
    "${@:2}" || failed+=("$1")
}

# c_sources REGEX: the .c files whose paths start that way. A header is linted with its includers.
c_sources() {
    printf '%s\n' "${c_files[@]}" | grep -E "^($1).*\.c$" || true
}

# Sources that the main build lacks, by their paths, with the flags that stand in for theirs.
arm="--target=aarch64-linux-gnu -DWT_ARM_KERNELS -DWT_HOSTED"
windows="--target=x86_64-w64-mingw32 --sysroot=/usr -DWT_HOSTED" # the headers, without MinGW's gcc
board="-ffreestanding -DBOOT_BEGIN=wattle_boot_begin_lms -DLARGEST_SET=1"
declare -A foreign=(
    ['_neon\.c$|^tests/ports/[a-z_]*features\.c$']=$arm
    ['_armsha[23]\.c$']="$arm -march=armv8.2-a+crypto+sha3"
    ['^src/host/windows/|^tests/ports/windows\.c$']=$windows
    ['^tests/boards/|^examples/bootloader/(bootloader|firmware)']=$board
    ['^examples/bootloader/start_cortex']="--target=thumbv7em-none-eabi $board"
    ['^examples/bootloader/start_riscv']="--target=riscv32-none-elf $board"
    ['^tests/ports/(operation\.c|runner/)|^tests/install/']=""
    ['^tests/proofs/']=-DCASE=0
)

# tidy_foreign FOLDER: for a key that the example bootloader can include.
tidy_foreign() {
    local pattern status=0
    echo 'enum { public_key_scheme }; static const uint8_t public_key[1];' >"$1/public_key.h"
    for pattern in "${!foreign[@]}"; do
        # shellcheck disable=SC2016
        in_parallel bash -c 'clang-tidy --quiet "$2" -- $1' - "-std=c11 -Wall -Wextra -Wconversion \
            -Iinclude -Isrc -Itests -Itests/ports/runner -I$1 ${foreign[$pattern]}" \
            < <(c_sources '' | grep -E "$pattern") || status=1
    done
    return $status
}

lint_c() {
    need "${test_packages[@]}" "${clang_packages[@]}" clang-format clang-tidy cppcheck \
        "${aarch64_packages[@]}" mingw-w64-x86-64-dev
    local folder elsewhere
    folder=$(variant lint clang "-DWT_LINT $few_intrinsics" -DWATTLE_TESTS=ON -DWATTLE_FUZZ=ON)
    step clang-format clang-format --dry-run -Werror "${c_files[@]}"
    elsewhere=$(IFS='|' && echo "${!foreign[*]}")
    batch=8 step "clang-tidy and the clang analyzer" \
        in_parallel clang-tidy --quiet -p "$folder" < <(c_sources '' | grep -Ev "$elsewhere")
    step "clang-tidy for other targets" tidy_foreign "${folder#"$root"/}"
    local cppcheck=(in_parallel cppcheck --quiet --error-exitcode=1 --std=c11 --inline-suppr
        "--enable=warning,portability,performance" --library=posix --template=gcc -D__GNUC__
        -DWT_LINT -DWT_HOSTED --include=scripts/checks/cppcheck.h -I include -I src -I apps -I integrations)
    step cppcheck "${cppcheck[@]}" -DWT_X86_KERNELS < <(c_sources 'src|apps|integrations' | grep -Ev "$elsewhere")
    step "cppcheck for Arm" "${cppcheck[@]}" -DWT_ARM_KERNELS -D__aarch64__ \
        < <(c_sources 'src/.*_(neon|armsha)')
    step "cppcheck for Windows" "${cppcheck[@]}" -D_WIN32 < <(c_sources src/host/windows/)
}

lint_python() {
    local ruff mypy typed
    ruff=$(conda_tool ruff)
    step "ruff format" "$ruff" format --quiet --diff "${python_files[@]}"
    step "ruff check" "$ruff" check --quiet "${python_files[@]}"
    mapfile -t typed < <(printf '%s\n' "${python_files[@]}" | grep -v '^tests/')
    if ((${#typed[@]} > 0)); then
        mypy=$(conda_tool mypy)
        step mypy quietly "$mypy" --strict --cache-dir build/mypy "${typed[@]}"
    fi
}

sort_by_language "$@"
cd "$root"
((${#python_files[@]} == 0)) || lint_python
if ((${#shell_files[@]} > 0)); then
    need shellcheck
    step shellcheck shellcheck "${shell_files[@]}"
fi
((${#c_files[@]} == 0)) || lint_c
((${#failed[@]} == 0)) || fail "$(printf '[%s] ' "${failed[@]}")"
say "lint found nothing"
