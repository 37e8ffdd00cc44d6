#!/usr/bin/env bash
# Wattle as a user gets it, outside the checkout: installed, from the package, and from a git URL.
source "$(dirname "$0")/../common.sh"

need openssl g++ pkg-config python3 zsh binutils
bash "$root/scripts/commands/package.sh" >/dev/null
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/tests/install" user
export XDG_STATE_HOME=$work/state

# build_user FOLDER CMAKE_OPTION...
build_user() {
    quietly cmake -S user -B "$1" -G Ninja "${@:2}"
    compile "$1"
    "$1/sign_c" || fail "the C program of $1"
    "$1/sign_cpp" || fail "the C++ program of $1"
}

check_prefix() (
    local prefix=$1 flags
    export PATH=$prefix/bin:$PATH
    build_user "$prefix.build" -DCMAKE_PREFIX_PATH="$prefix"
    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name wattle.pc)")
    export PKG_CONFIG_PATH
    read -r -a flags <<<"$(pkg-config --cflags --libs wattle)"
    cc user/sign.c "${flags[@]}" -o shared
    cc user/sign.c "${flags[@]}" -static -o static
    objdump -p shared | grep 'NEEDED.*libwattle\.so\.0$' >/dev/null || fail "the library's version"
    LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. ./shared
    ./static

    wattle keygen -s ML-DSA-65 -o release --force
    wattle sign -k release.key static
    wattle verify -q -p release.pub static
    rm -f report.html
    quietly wattle compare --quick -s ML-KEM-512 --html report.html
    grep -q ML-KEM-512 report.html || fail "the report"
    for program in "$root"/build/wattle-*; do
        [[ ! -x $program || -d $program || -x $prefix/bin/${program##*/} ]] || fail "$program is missing"
    done
    quietly wattle bench handshake --rounds 1
    for page in man1/wattle{,-sign,-key-public,-ledger-node}.1 man3/wattle.3; do
        zcat -f "$prefix/share/man/$page"* | grep '^\.SH SEE ALSO' >/dev/null || fail "the page $page"
    done
    python3 user/complete.py "$prefix/share"
)

say "installed, and then moved"
quietly cmake --install "$root/build" --prefix "$work/first"
OPENSSL_CONF=first/share/wattle/openssl.cnf openssl list -providers | grep -q Wattle ||
    fail "the installed provider"
mv first moved
check_prefix "$work/moved"

say "from the package"
dpkg-deb --extract "$root"/build/packages/*.deb package
[[ $(dpkg-deb --field "$root"/build/packages/*.deb Depends) == *libssl3* ]] ||
    fail "the package does not name the libraries that it needs"
check_prefix "$work/package/usr"
module=$(sed -n 's/^module = "\(.*\)"/\1/p' package/usr/share/wattle/openssl.cnf)
modules=$(openssl version -m | cut -d'"' -f2)
cmp "package$module" "package$modules/wattle.so" || fail "the provider's place in the package"

say "from a git URL, of the source archive"
mkdir source
tar -xf "$root"/build/packages/*.tar.gz -C source --strip-components=1
git -C source init -q -b main
git -C source add .
git -C source -c user.name=user -c user.email=user@example.org commit -q -m source
build_user fetched -DWATTLE_GIT_URL="file://$work/source" -DWATTLE_VECTOR=OFF \
    -DWATTLE_FAMILIES=mldsa
