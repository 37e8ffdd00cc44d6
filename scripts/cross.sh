# shellcheck shell=bash
# Building the library and some of its tests for another processor or system.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export WATTLE_VECTORS=${WATTLE_VECTORS:-$root/../shared/vectors}
unset WATTLE_BACKEND

# The tests that pin every scheme's known answers, without the conformance data.
known_answers=()
for source in "$root"/tests/*/test_known*.c; do
    known_answers+=("$(basename "$(dirname "$source")").$(basename "${source##*/test_}" .c)")
done

# with_vectors TEST...: prints them, unless there is no conformance data.
with_vectors() {
    if [[ -d $WATTLE_VECTORS ]]; then
        printf '%s\n' "$@"
    else
        say "SKIPPED, for lack of data in $WATTLE_VECTORS: $*"
    fi
}

# cross TRIPLE SYSTEM CMAKE_OPTION...: configures a build with Debian's gcc, and prints its folder.
cross() {
    variant "$1" "$1-gcc" -O2 -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_SYSTEM_PROCESSOR="${1%%-*}" \
        -DWATTLE_PROGRAMS=OFF -DWATTLE_TESTS=ON "${@:3}"
}

# emulate FOLDER "EMULATOR" TEST...: builds the tests and runs them side by side.
emulate() {
    local emulator tests=("${@:3}")
    read -r -a emulator <<<"$2"
    compile "$1" "${@:3}"
    (cd "$1/tests" && printf './%s\n' "${tests[@]/%/${program_ending:-}}" | in_parallel env "${emulator[@]}") ||
        fail "tests under '$2'"
    say "$(($# - 2)) test programs passed under '$2'"
}
