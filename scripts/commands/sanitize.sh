#!/usr/bin/env bash
# ./dev sanitize [PATTERN]. This is also where clang compiles everything, with warnings as errors.
source "$(dirname "$0")/../common.sh"

(($# <= 1)) || die "sanitize takes one pattern at most"
need "${test_packages[@]}" "${clang_packages[@]}" llvm
say "building with the address and undefined-behaviour sanitizers"
folder=$(variant sanitize clang "$sanitizer_flags" -DWATTLE_TESTS=ON)
compile "$folder"
run_tests "$folder" --tests-regex "${1:-.}"
