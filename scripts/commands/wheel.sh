#!/usr/bin/env bash
# ./dev wheel: leaves a source archive and a wheel in build/packages/python, and prints their paths.
source "$(dirname "$0")/../common.sh"

(($# == 0)) || die "wheel takes no arguments"
need "${library_packages[@]}" libssl-dev
python=$(conda_tool python-oldest)
folder=$root/build/packages/python
rm -rf "$folder"
say "building the wheel"
SKBUILD_BUILD_DIR=${SKBUILD_BUILD_DIR:-$root/build/variants/wheel} CMAKE_BUILD_PARALLEL_LEVEL=$jobs \
    quietly "$python" -m build --no-isolation --sdist --wheel --outdir "$folder" "$root"
printf '%s\n' "$folder"/*.tar.gz "$folder"/*.whl
