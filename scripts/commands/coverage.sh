#!/usr/bin/env bash
# ./dev coverage. Counts the lines of src/ that this machine compiles, so it is highest on a
# processor that can run every back end.
source "$(dirname "$0")/../common.sh"

readonly LEAST_PERCENT=95

(($# == 0)) || die "coverage takes no arguments"
need "${test_packages[@]}" gcovr

say "building with counters"
folder=$(variant coverage gcc "-O1 -g --coverage" -DWATTLE_TESTS=ON -DWATTLE_PROGRAMS=OFF)
compile "$folder"
find "$folder" -name '*.gcda' -delete
# The counters change the frames that this test measures and searches.
run_tests "$folder" --exclude-regex '^merkle\.stack$'
gcovr --root "$root" --filter "$root/src/" --gcov-ignore-parse-errors --print-summary \
    --fail-under-line $LEAST_PERCENT --txt "$folder/coverage.txt" "$folder/src" ||
    fail "under $LEAST_PERCENT% of the lines ran; see $folder/coverage.txt"
say "the lines that did not run are in $folder/coverage.txt"
