# shellcheck shell=bash disable=SC2034
# Finding and installing what the scripts need. Needs are named by their Debian packages.

library_packages=(gcc libc6-dev cmake ninja-build)
program_packages=("${library_packages[@]}" pkg-config libssl-dev libjansson-dev libsqlite3-dev
    libcsv-dev libsodium-dev libsecp256k1-dev libjs-chart.js libcurl4-openssl-dev)
cluster_packages=(python3 etcd-server etcd-client)
test_packages=("${program_packages[@]}" "${cluster_packages[@]}" libcmocka-dev openssl python3-dev)
clang_packages=(clang libclang-rt-dev lld)
aarch64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
cortex_packages=(gcc-arm-none-eabi picolibc-arm-none-eabi qemu-system-arm)
proof_packages=(frama-c-base why3 cvc4 z3)
firmware_packages=(gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc)

have() {
    command -v "$1" >/dev/null
}

# Looks for the thing itself, so that one installed in another way counts too.
is_installed() {
    case $1 in
    gcc) have "${CC:-cc}" ;;
    libc6-dev) "${CC:-cc}" -E -include stdio.h - </dev/null &>/dev/null ;;
    libssl-dev) pkg-config --exists 'libcrypto >= 3' 2>/dev/null ;;
    libjansson-dev) pkg-config --exists jansson 2>/dev/null ;;
    libsqlite3-dev) pkg-config --exists sqlite3 2>/dev/null ;;
    libcsv-dev) "${CC:-cc}" -E -include csv.h - </dev/null &>/dev/null ;;
    libsodium-dev | libsecp256k1-dev) pkg-config --exists "${1%-dev}" 2>/dev/null ;;
    libjs-chart.js) compgen -G '/usr/*/javascript/chart.js/chart.*js' >/dev/null ;;
    libcurl4-openssl-dev) pkg-config --exists 'libcurl >= 7.80' 2>/dev/null ;;
    etcd-server) have etcd ;;
    etcd-client) have etcdctl ;;
    chromium-driver) have chromedriver ;;
    libcmocka-dev) pkg-config --exists cmocka 2>/dev/null ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir 2>/dev/null)/*fuzzer*" >/dev/null ;;
    python3-dev) [[ -x $(command -v python3)-config ]] ;;
    frama-c-base) have frama-c ;;
    ninja-build) have ninja ;;
    binutils) have objdump ;;
    llvm) have llvm-symbolizer ;;
    qemu-user) have qemu-x86_64 ;;
    qemu-system-misc) have qemu-system-riscv32 ;;
    gcc-mingw-w64-x86-64-win32) have x86_64-w64-mingw32-gcc ;;
    gcc-*) have "${1#gcc-}-gcc" ;;
    picolibc-*) "${1#picolibc-}-gcc" --specs=picolibc.specs -E - </dev/null &>/dev/null ;;
    libc6-dev-*-cross | mingw-w64-*-dev | wine64 | chromium-sandbox)
        [[ $(dpkg-query -W -f '${Status}' "$1" 2>/dev/null) == *' installed' ]]
        ;;
    dpkg-dev) have dpkg-shlibdeps ;;
    *) have "$1" ;;
    esac
}

# install_etcd_alone INSTALL_COMMAND..., as root. Debian would start an etcd of the system's, now and
# at every boot, and only a policy-rc.d that answers 101 keeps it from that.
install_etcd_alone() {
    local policy=/usr/sbin/policy-rc.d answer=0
    if [[ ! -e $policy ]]; then
        trap 'rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' >$policy && chmod +x $policy
    fi
    $policy etcd start || answer=$?
    if ((answer != 101)); then
        echo "$policy would let etcd start as a service; please install etcd-server yourself"
        return 1
    fi
    "$@" && update-rc.d etcd disable && rm -f /etc/systemd/system/etcd2.service \
        /etc/systemd/system/multi-user.target.wants/etcd.service
}

need() {
    local package missing=() as_root=() guard=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if [[ ! -f /etc/debian_version ]] || ! have apt-get; then
        die "please install your system's equivalent of these Debian packages: ${missing[*]}"
    fi
    if ((EUID != 0)); then
        have sudo || die "there is no sudo; please run as root: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    if [[ " ${missing[*]} " == *" etcd-server "* ]]; then
        guard=(bash -c "$(declare -f install_etcd_alone); install_etcd_alone \"\$@\"" -)
    fi
    # Standard input may be the data for `./dev run`.
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" "${guard[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Debian 12 lacks ruff, Zig, and recent OpenSSL, nginx, Go and age. They come from conda-forge, each
# into its own folder.
tools_folder=${WATTLE_TOOLS:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/wattle-dev}

# conda_tool NAME: installs it if need be, and prints the program's path.
conda_tool() {
    local packages folder program=${1/#python-*/python}
    case $1 in
    openssl) packages=('openssl>=3.5') ;;
    nginx) packages=(nginx curl) ;;
    go) packages=('go-nocgo>=1.24') ;;
    ruff) packages=('ruff>=0.6') ;;
    mypy) packages=('mypy>=1.10') ;;
    python-oldest) packages=(python=3.10 pip python-build 'scikit-build-core>=1' 'cryptography>=48') ;;
    python-newest) packages=('python>=3.15' pip) ;;
    python-pyca) packages=('cryptography>=50') ;;
    zig) packages=(zig=0.15) ;;
    age) packages=('age>=1.3') ;;
    esac
    folder=$tools_folder/$1
    if [[ ! -x $folder/bin/$program ]]; then
        have micromamba || die "$1 comes from conda-forge: please install micromamba first"
        say "installing ${packages[*]} from conda-forge into $folder"
        quietly micromamba create --yes --prefix "$folder" --override-channels \
            --channel conda-forge "${packages[@]}" </dev/null || die "could not install $1"
    fi
    echo "$folder/bin/$program"
}

# Exports the interpreters of tests/python, as far as they are at hand.
find_pythons() {
    local python
    for python in OLDEST=python-oldest NEWEST=python-newest MYPY=mypy; do
        if [[ -x $tools_folder/${python#*=}/bin/python ]]; then
            export "WATTLE_PYTHON_${python%=*}=$tools_folder/${python#*=}/bin/python"
        fi
    done
}

# What the provider is tested with. Debian's nginx is the one on the system's OpenSSL, and is only
# unpacked, because installing it would start a server.
provider_tools() {
    local folder=$tools_folder/debian-nginx as_root=()
    conda_tool nginx >/dev/null
    conda_tool go >/dev/null
    [[ ! -x $folder/usr/sbin/nginx ]] || return 0
    ((EUID == 0)) || as_root=(sudo)
    mkdir -p "$folder"
    apt-cache show nginx &>/dev/null || "${as_root[@]}" apt-get update -qq </dev/null >&2
    (cd "$folder" && quietly apt-get download nginx && dpkg-deb --extract nginx_*.deb .) ||
        die "could not unpack Debian's nginx"
}

# Exports WATTLE_OPENSSL if a program of version 3.5 or later is at hand.
find_openssl() {
    local program
    [[ -z ${WATTLE_OPENSSL:-} ]] || return 0
    for program in "$tools_folder/openssl/bin/openssl" "$(command -v openssl)"; do
        if [[ $("$program" version 2>/dev/null) =~ ^OpenSSL\ ([0-9]+)\.([0-9]+) ]] &&
            ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 305)); then
            export WATTLE_OPENSSL=$program
            return 0
        fi
    done
}
