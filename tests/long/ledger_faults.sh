#!/usr/bin/env bash
# The ledger's kill and full-disk tests, at every write: ledger_faults.sh BUILD_FOLDER.
set -euo pipefail

WATTLE_FAULT_STRIDE=1 ctest --test-dir "$1" --output-on-failure --no-tests=error \
    --tests-regex '^ledger\.faults$'
