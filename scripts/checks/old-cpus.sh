#!/usr/bin/env bash
# The same binaries on emulated CPUs without AVX2, and with nothing wider: they must choose a back
# end that the CPU has, and give the bytes that this machine gives.
source "$(dirname "$0")/../common.sh"

if [[ $(uname -m) != x86_64 ]]; then
    say "NOT CHECKED: this is not an x86-64 machine"
    exit 0
fi
need qemu-user
build_tests
unset WATTLE_BACKEND
wattle=$root/build/wattle
folder=$(mktemp -d)
cd "$folder"
export XDG_STATE_HOME=$folder/state

# The tests that pin known answers: AREA/test_known*.c, and those of the hashes.
known_answers=()
for source in "$root"/tests/*/test_known*.c "$root"/tests/hash/test_digests.c; do
    [[ -f $source ]] || fail "there is no test $source"
    area=$(basename "$(dirname "$source")")
    known_answers+=("$root/build/tests/test_${area}_$(basename "${source##*/test_}" .c)")
done

# work NAME [EMULATOR...]: leaves the results of deterministic work in the folder NAME.
work() {
    local run=("${@:2}" "$wattle") seed
    seed=$(printf '5a%.0s' {1..32})
    mkdir "$1"
    "${run[@]}" keygen -s ML-DSA-65 --seed "$seed" -o "$1/signer"
    "${run[@]}" sign -k "$1/signer.key" "$root/LICENSE" --deterministic -o "$1/signature"
    "${run[@]}" verify -p "$1/signer.pub" "$root/LICENSE" --signature "$1/signature"
    "${run[@]}" keygen -s ML-KEM-768 --seed "$seed$seed" -o "$1/kem"
    "${run[@]}" encap -p "$1/kem.pub" --test-seed "$seed" -o "$1/ciphertext" --secret "$1/sent"
    "${run[@]}" decap -k "$1/kem.key" "$1/ciphertext" --secret "$1/received"
    cmp "$1/sent" "$1/received"
}

# check_cpu MODEL EXPECTED_BACK_END MISSING_BACK_END
check_cpu() {
    local emulator=(qemu-x86_64 -cpu "$1") report status=0
    report=$("${emulator[@]}" "$wattle-bench" --quick -s ML-KEM-512 --operation keygen --json)
    [[ $report == *"\"backend\": \"$2\""* ]] || fail "$1 did not get the $2 back end"
    WATTLE_BACKEND=$3 "${emulator[@]}" "$wattle" list || status=$?
    ((status == 2)) || fail "$1 was not refused the $3 back end"
    work "$2" "${emulator[@]}"
    diff -r native "$2"
    for program in "${known_answers[@]}"; do
        WATTLE_BACKEND=$2 "${emulator[@]}" "$program"
    done
}

# Each step's output is shown only if one fails.
exec 3>&2 &>log
trap '(($? == 0)) || tail -n 40 log >&3; rm -rf "$folder"' EXIT
work native
check_cpu Nehalem portable avx2
check_cpu Haswell avx2 avx512
