#!/usr/bin/env bash
# ./dev long [NAME]. Scripts in tests/long get the build folder as their argument.
source "$(dirname "$0")/../common.sh"

(($# <= 1)) || die "long takes one name at most"
shopt -s nullglob
names=() chosen=() failed=()
for file in "$root"/tests/long/*.{c,sh,py}; do
    name=$(basename "${file%.*}")
    names+=("$name")
    [[ ${1:-$name} != "$name" ]] || chosen+=("$file")
done
((${#chosen[@]} > 0)) || die "there is no long test '${1:-}'; there are: ${names[*]}"

build_tests
find_openssl
for file in "${chosen[@]}"; do
    name=$(basename "${file%.*}")
    case $file in
    *.c) command=("$root/build/tests/long_$name") ;;
    *.sh) command=(bash "$file" "$root/build") ;;
    *.py) command=(python3 "$file" "$root/build") ;;
    esac
    say "running $name"
    status=0
    "${command[@]}" || status=$?
    case $status in
    0) ;;
    77) say "$name was SKIPPED" ;;
    *) failed+=("$name") ;;
    esac
done
((${#failed[@]} == 0)) || fail "${failed[*]}"
