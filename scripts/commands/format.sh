#!/usr/bin/env bash
# ./dev format [FILE...]
source "$(dirname "$0")/../common.sh"

sort_by_language "$@"
cd "$root"
if ((${#c_files[@]} > 0)); then
    need clang-format
    clang-format -i "${c_files[@]}"
fi
if ((${#python_files[@]} > 0)); then
    ruff=$(conda_tool ruff)
    "$ruff" format --quiet "${python_files[@]}"
fi
