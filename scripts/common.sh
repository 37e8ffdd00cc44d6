# shellcheck shell=bash
# What every script of ./dev starts with. Messages and build output go to standard error.
set -euo pipefail
export PYTHONDONTWRITEBYTECODE=1

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${WATTLE_JOBS:-$(getconf _NPROCESSORS_ONLN)}
# shellcheck disable=SC2034
board_options=(-DCMAKE_BUILD_TYPE=MinSizeRel -DWATTLE_HOST=OFF -DWATTLE_PROGRAMS=OFF -DWATTLE_TESTS=ON
    -DWATTLE_LOW_MEMORY=ON -DWATTLE_WERROR=ON "-DWATTLE_LEAVE_OUT=haetae;hawk")

# For clang, whose immintrin.h then declares only the instructions that a file is compiled for.
# base/lanes32.h names one of SSSE3 even where nothing calls it.
few_intrinsics="-D__SCE__ -D__SSSE3__"

say() {
    echo "dev: $*" >&2
}

die() {
    say "$@"
    exit 2
}

fail() {
    say "FAILED: $*"
    exit 1
}

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure FOLDER CMAKE_OPTION...
configure() {
    local folder=$1 generator=()
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    quietly cmake -S "$root" -B "$folder" ${generator[@]+"${generator[@]}"} "${@:2}"
}

# compile FOLDER [TARGET...]: with progress on a terminal.
compile() {
    local command=(cmake --build "$1" --parallel "$jobs")
    (($# == 1)) || command+=(--target "${@:2}")
    if [[ -t 2 ]]; then
        "${command[@]}" >&2
    else
        quietly "${command[@]}"
    fi
}

# variant NAME COMPILER C_FLAGS CMAKE_OPTION...: configures a build beside the main one, with
# exactly these flags and warnings as errors, and prints its folder.
variant() {
    local folder=$root/build/variants/$1
    configure "$folder" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER="$2" -DCMAKE_C_FLAGS="$3" \
        -DWATTLE_WERROR=ON -DWATTLE_SHARED=OFF "${@:4}" && echo "$folder"
}

# Configures the one build for the sanitized tests and the fuzz targets, and prints its folder.
# Undefined behaviour traps, and ASan then prints the place: UBSan's own messages take three times as
# long to compile, and $WATTLE_UBSAN_MESSAGES asks for them. The tests start thousands of programs,
# which is quicker without relocations. The hash kernels parse nothing, so they guide no fuzzer.
sanitized_variant() {
    local report=-fsanitize-trap=undefined
    [[ -z ${WATTLE_UBSAN_MESSAGES:-} ]] || report=-fno-sanitize-recover=all
    need "${test_packages[@]}" "${clang_packages[@]}" llvm
    variant sanitize clang "-O1 -g1 -fno-omit-frame-pointer $few_intrinsics $report \
        -fsanitize=address,undefined,fuzzer-no-link" -DWATTLE_TESTS=ON -DWATTLE_FUZZ=ON \
        "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -no-pie -Wl,--threads=1" \
        "-DWATTLE_HASH_KERNEL_FLAGS=-O2;-fno-sanitize=fuzzer-no-link;-fsanitize-ignorelist=$root/scripts/rounds.ignorelist"
}
# No test expects this status. libcrypto's PBKDF2 allocates millions of times, so ASan keeps little of
# each allocation.
export ASAN_OPTIONS=exitcode=97:handle_sigill=1:malloc_context_size=4:quarantine_size_mb=16:${ASAN_OPTIONS:-}

build_programs() {
    need "${program_packages[@]}"
    if [[ ! -f $root/build/build.ninja && ! -f $root/build/Makefile ]]; then
        say "building in $root/build"
        configure "$root/build"
    fi
    compile "$root/build" programs
}

build_tests() {
    need "${test_packages[@]}"
    say "building the tests"
    configure "$root/build" -DWATTLE_TESTS=ON
    compile "$root/build"
}

# Every source file of the project, from its root.
project_files() {
    (cd "$root" && find . \( -name .git -o -path './build*' -o -name '.*_cache' \
        -o -name __pycache__ \) -prune -o -type f -print | cut -c3- | sort)
}

# sort_by_language [FILE...]: fills c_files, shell_files and python_files with paths from the root.
# Without arguments it takes the whole project.
sort_by_language() {
    local file files=()
    for file in "$@"; do
        [[ -f $file ]] || die "$file is not a file"
        files+=("$(realpath --relative-to="$root" "$file")")
    done
    (($# > 0)) || mapfile -t files < <(project_files)
    c_files=() shell_files=() python_files=()
    for file in "${files[@]}"; do
        case $file in
        *.c | *.h | *.cpp) c_files+=("$file") ;;
        *.sh | *.bash | dev | .ci/run) shell_files+=("$file") ;;
        *.py | *.pyi) python_files+=("$file") ;;
        esac
    done
}

# in_parallel COMMAND... < FILES: runs the command on each file, or on $batch of them at a time,
# keeping outputs apart.
in_parallel() {
    export -f quietly
    xargs -r -d '\n' -n "${batch:-1}" -P "$jobs" bash -c 'quietly "$@"' - "$@"
}

# run_each FOLDER [NAME...]: those scripts of scripts/FOLDER, or all, even after one has failed.
run_each() {
    local folder=$root/scripts/$1 script name names=() failed=() start
    shift
    for script in "$folder"/*.sh; do
        names+=("$(basename "$script" .sh)")
    done
    for name in "$@"; do
        [[ " ${names[*]} " == *" $name "* ]] || die "there is no '$name'; there are: ${names[*]}"
    done
    (($# == 0)) || names=("$@")
    for name in "${names[@]}"; do
        say "checking: $name"
        start=$SECONDS
        bash "$folder/$name.sh" || failed+=("$name")
        say "$name took $((SECONDS - start)) s"
    done
    ((${#failed[@]} == 0)) || fail "${failed[*]}"
    say "passed: ${names[*]}"
}

cpu_has() {
    grep -qw "$1" /proc/cpuinfo
}

# run_tests FOLDER CTEST_OPTION...: says why tests were skipped, and fails for that too if
# $WATTLE_NO_SKIPS is set.
run_tests() {
    local log=$1/Testing/Temporary/LastTest.log report=$1/ctest.txt
    local vectors=${WATTLE_VECTORS:-$root/../shared/vectors}
    find_openssl
    find_pythons
    [[ ! -x $tools_folder/age/bin/age ]] || export WATTLE_AGE=${WATTLE_AGE:-$tools_folder/age/bin/age}
    (cd "$1" && ctest --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}") |
        tee "$report" || fail "tests"
    # Whole programs, then single cases in cmocka's and in Python's words.
    if grep -E '\(Skipped\)$' "$report" >/dev/null ||
        grep -E '^\[  SKIPPED \]|^OK \(.*skipped=' "$log" >&2; then
        say "some tests were SKIPPED"
        [[ -d $vectors ]] ||
            say "the conformance tests were skipped: no data in $vectors (set WATTLE_VECTORS)"
        [[ -n ${WATTLE_OPENSSL:-} ]] ||
            say "the tests against OpenSSL were skipped: no openssl 3.5+ (set WATTLE_OPENSSL)"
        [[ -d $tools_folder/debian-nginx ]] ||
            say "the provider was not tested with nginx, curl and Go, which .ci/run installs"
        have chromedriver || say "the report's page was not tested: no chromium and chromedriver"
        [[ -z ${WATTLE_NO_SKIPS:-} ]] || fail "no test may be skipped here"
    fi
}
