#!/usr/bin/env bash
# ./dev check [NAME...]. Each check is scripts/checks/NAME.sh.
source "$(dirname "$0")/../common.sh"

run_each checks "$@"
