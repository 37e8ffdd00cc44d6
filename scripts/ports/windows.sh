#!/usr/bin/env bash
# The library built by MinGW, under Wine.
source "$(dirname "$0")/../cross.sh"

need "${library_packages[@]}" gcc-mingw-w64-x86-64-win32 wine wine64
folder=$(cross x86_64-w64-mingw32 Windows -DWATTLE_SHARED=ON)
compile "$folder" wattle_shared ports.windows

export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
work=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$work"' EXIT
quietly wineboot --init
mapfile -t published < <(with_vectors mlkem.vectors mldsa.vectors)
program_ending=.exe emulate "$folder" wine "${known_answers[@]}" "${published[@]}" boot.boot stateful.cache
(cd "$work" && quietly wine "$folder/tests/ports.windows.exe") || fail "the Windows host"

dll=$(find "$folder" -name libwattle.dll)
exported=$(x86_64-w64-mingw32-objdump -p "$dll" | sed -n '/^\[Ordinal\/Name/,/^$/s/^\t.*\] //p')
! grep -v '^wattle_' <<<"$exported" || fail "the DLL exports the names above"
cp "$dll" "$work"
x86_64-w64-mingw32-gcc "$root/tests/install/sign.c" -I "$root/include" "$dll" -o "$work/sign.exe"
wine "$work/sign.exe" || fail "a program on the DLL"
