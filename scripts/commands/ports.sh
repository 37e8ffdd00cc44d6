#!/usr/bin/env bash
# ./dev ports [NAME...]. Each is scripts/ports/NAME.sh; see docs/platforms.md.
source "$(dirname "$0")/../common.sh"

run_each ports "$@"
