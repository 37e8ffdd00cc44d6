#!/usr/bin/env bash
# ./dev sanitize [PATTERN]. This is also where clang compiles everything, with warnings as errors.
source "$(dirname "$0")/../common.sh"

(($# <= 1)) || die "sanitize takes one pattern at most"
say "building with the address and undefined-behaviour sanitizers"
folder=$(sanitized_variant)
compile "$folder"
if (($# == 1)); then
    run_tests "$folder" --tests-regex "$1"
    exit
fi

# These spend minutes on whole trees and files of known answers, in code that other tests reach.
run_tests "$folder" --exclude-regex '^((lms|xmss)\.conformance|haetae\.digests|slhdsa\.(vectors|sets))$'

# Kernels share nothing between threads, so a build with few families and no vector code will do.
say "building with the thread sanitizer"
folder=$(variant sanitize-threads clang "-O1 -g1 -fsanitize=thread" -DWATTLE_TESTS=ON \
    -DWATTLE_PROGRAMS=OFF -DWATTLE_VECTOR=OFF "-DWATTLE_FAMILIES=mldsa;lms;xmss" \
    "-DWATTLE_HASH_KERNEL_FLAGS=-fno-sanitize=thread")
compile "$folder" test_pool_threads test_stateful_sharing test_store_together
run_tests "$folder" --tests-regex '^(pool\.threads|stateful\.sharing|store\.together)$'
