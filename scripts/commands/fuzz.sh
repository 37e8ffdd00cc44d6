#!/usr/bin/env bash
# ./dev fuzz [SECONDS]. The corpus grows in the build folder from run to run; with
# $WATTLE_FUZZ_SEED set, a run starts from the seeds alone and takes that random seed.
source "$(dirname "$0")/../common.sh"

seconds=${1:-10}
[[ $# -le 1 && $seconds =~ ^[1-9][0-9]*$ ]] || die "fuzz takes a number of seconds"

say "building the fuzz targets"
folder=$(sanitized_variant)
targets=()
for source in "$root"/fuzz/fuzz_*.c; do
    targets+=("$(basename "$source" .c)")
done
compile "$folder" fuzz_seeds "${targets[@]}"

corpus=$folder/corpus
[[ -z ${WATTLE_FUZZ_SEED:-} ]] || rm -rf "$corpus"
mkdir -p "$corpus"
"$(find "$folder" -type f -name fuzz_seeds)" "$corpus"

run_target() {
    local name=${1#fuzz_}
    local log=$folder/$name.log
    mkdir -p "$corpus/$name"
    if ! "$(find "$folder" -type f -name "$1")" -max_total_time="$seconds" -timeout=20 \
        -seed="${WATTLE_FUZZ_SEED:-0}" -artifact_prefix="$folder/$name-" "$corpus/$name" &>"$log"; then
        tail -n 60 "$log" >&2
        fail "$1; the whole log is $log"
    fi
    say "$1: $(tail -n 1 "$log")"
}

export -f run_target say fail
export folder corpus seconds
# shellcheck disable=SC2016
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$jobs" bash -c 'run_target "$1"' - || fail "fuzzing"
