#!/usr/bin/env bash
# ./dev check [NAME...]. Each check is scripts/checks/NAME.sh.
source "$(dirname "$0")/../common.sh"

names=() failed=()
for script in "$root"/scripts/checks/*.sh; do
    names+=("$(basename "$script" .sh)")
done
for name in "$@"; do
    [[ " ${names[*]} " == *" $name "* ]] || die "there is no check '$name'; there are: ${names[*]}"
done
(($# == 0)) || names=("$@")

for name in "${names[@]}"; do
    say "checking: $name"
    bash "$root/scripts/checks/$name.sh" || failed+=("$name")
done
((${#failed[@]} == 0)) || fail "${failed[*]}"
say "passed: ${names[*]}"
