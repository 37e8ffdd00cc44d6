#!/usr/bin/env bash
# ./dev provider [OPENSSL_PREFIX]: prints the path of an openssl.cnf that loads the provider.
source "$(dirname "$0")/../common.sh"

(($# <= 1)) || die "provider takes one prefix at most: the folder with OpenSSL's include and lib"
need "${program_packages[@]}"
name=system
options=()
if (($# == 1)); then
    [[ -f $1/include/openssl/opensslv.h ]] ||
        die "$1 is not an OpenSSL prefix: it has no include/openssl/opensslv.h"
    grep -q 'define OPENSSL_VERSION_MAJOR' "$1/include/openssl/opensslv.h" ||
        die "the provider needs OpenSSL 3.0 or later, and $1 has an older one"
    compgen -G "$1/lib*/libcrypto.*" >/dev/null || compgen -G "$1/lib/*/libcrypto.*" >/dev/null ||
        die "$1 is not an OpenSSL prefix: it has no libcrypto"
    prefix=$(realpath "$1")
    # As integrations/openssl/CMakeLists.txt names it.
    name=$(printf %s "$prefix" | cmake -E sha256sum /dev/stdin | cut -c1-8)
    # Earlier prefixes stay, so that building again brings their modules up to date too.
    earlier=$(sed -n 's/^WATTLE_PROVIDER_FOR:[A-Z]*=//p' "$root/build/CMakeCache.txt" 2>/dev/null) || true
    [[ ";$earlier;" == *";$prefix;"* ]] || options=("-DWATTLE_PROVIDER_FOR=${earlier:+$earlier;}$prefix")
fi
configure "$root/build" ${options[@]+"${options[@]}"}
compile "$root/build" "provider_$name" "handshake_$name"
[[ $name == system ]] || say "$root/build/provider/$name/wattle-handshake times it on that OpenSSL"
say "to use the provider, set OPENSSL_CONF to:"
echo "$root/build/provider/$name/openssl.cnf"
