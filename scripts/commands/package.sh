#!/usr/bin/env bash
# ./dev package: leaves a .deb and a source archive in build/packages.
source "$(dirname "$0")/../common.sh"

(($# == 0)) || die "package takes no arguments"
need python3 scdoc dpkg-dev file git
# Only git can tell the project's files from whatever else lies here, such as a key.
git -C "$root" ls-files --error-unmatch dev &>/dev/null || die "package needs a git checkout"
build_programs
configure "$root/build"
folder=$root/build/packages
rm -rf "$folder"
quietly cpack --config "$root/build/CPackConfig.cmake" -B "$folder"
rm -rf "$folder/_CPack_Packages"

name=wattle-$("$root/build/wattle" --version | cut -d' ' -f2)
git -C "$root" ls-files -z | tar -C "$root" --null --files-from=- --create --gzip \
    --transform="s,^,$name/," --owner=0 --group=0 --numeric-owner --file="$folder/$name.tar.gz"
ls "$folder"/*
