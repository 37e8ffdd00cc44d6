#!/usr/bin/env bash
# ./dev test [PATTERN]
source "$(dirname "$0")/../common.sh"

(($# <= 1)) || die "test takes one pattern at most"
build_tests
run_tests "$root/build" --tests-regex "${1:-.}"
