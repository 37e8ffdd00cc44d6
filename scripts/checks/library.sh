#!/usr/bin/env bash
# The library as others build and link it.
source "$(dirname "$0")/../common.sh"

need "${library_packages[@]}" make binutils g++
build_programs

# Plain CMake with its default generator, and as a Debug build, which no other is.
folder=$root/build/variants/plain
# built_families CMAKE_OPTION...: builds with them, and prints the families that the library holds.
built_families() {
    quietly cmake -S "$root" -B "$folder" -DWATTLE_PROGRAMS=OFF -DWATTLE_VECTOR=OFF \
        -DCMAKE_BUILD_TYPE=Debug -DWATTLE_WERROR=ON \
        -DWATTLE_FAMILIES= -DWATTLE_LEAVE_OUT= "$@" && compile "$folder" &&
        nm "$folder/libwattle.so" | sed -En 's/.* [dr] wt_([a-z]+)_family$/\1/p' | sort | xargs
}
[[ $(built_families "-DWATTLE_FAMILIES=mldsa;lms;hawk" -DWATTLE_LEAVE_OUT=hawk) == "lms mldsa" ]] ||
    fail "the library has other families than were named"
[[ $(built_families) == "falcon haetae hawk lms mldsa mlkem slhdsa xmss" ]] ||
    fail "the library lacks a family"

for library in "$root/build/libwattle.so" "$folder/libwattle.so"; do
    exported=$(nm --dynamic --defined-only --format=just-symbols "$library")
    diff "$root/tests/interface/symbols.txt" <(LC_ALL=C sort <<<"$exported") ||
        fail "$library lacks the names marked <, and exports the unlisted ones marked >"
    ! objdump -p "$library" | grep NEEDED | grep -Ev 'lib(c|pthread)\.so|ld-linux' ||
        fail "$library depends on the libraries above"
done

strict=(-Wall -Wextra -Wpedantic -Werror -I "$root/include")
headers=("$root"/include/wattle.h "$root"/include/wattle/*.h)
for header in "${headers[@]}"; do
    # The declaration is for the header that has only macros.
    "${CC:-cc}" -std=c11 "${strict[@]}" -fsyntax-only -include "$header" -x c - <<<'extern int x;'
    g++ -std=c++11 "${strict[@]}" -fsyntax-only -include "$header" -x c++ - </dev/null
done

# Taking each function's address from C++ shows that it is defined, exported and has C linkage.
{
    printf '#include "%s"\n' "${headers[@]}"
    echo 'void (*functions[])() = {'
    cat "${headers[@]}" | tr '\n' ' ' | grep -oE 'WATTLE_(API|CHECKED) [a-z][^;(#]*\(' |
        sed -E 's/.*(wattle_\w+)\($/reinterpret_cast<void (*)()>(\1),/'
    echo '}; int main() { return wattle_version()[0] != WATTLE_VERSION[0]; }'
} >"$folder/every_function.cpp"
g++ "${strict[@]}" "$folder/every_function.cpp" -o "$folder/every_function" -L "$folder" -lwattle
LD_LIBRARY_PATH=$folder "$folder/every_function"
