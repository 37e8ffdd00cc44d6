#!/usr/bin/env bash
# ./dev hw [check | explore [FILE]]: see docs/hardware.md.
source "$(dirname "$0")/../common.sh"

mode=${1:-report}
engines=$root/hw/configurations.txt
case $mode:$# in
report:0 | check:1) ;;
explore:[12]) engines=$(realpath -e "${2:-$root/hw/design_space.txt}") || exit 2 ;;
*) die "hw takes nothing, 'check', or 'explore' and perhaps a file of engines" ;;
esac

need "${test_packages[@]}" g++ verilator
[[ $mode == check ]] || need yosys
[[ $mode == explore ]] || need "${firmware_packages[@]}"
find_openssl
WATTLE_OPENSSL=${WATTLE_OPENSSL:-$(conda_tool openssl)}
export WATTLE_OPENSSL WATTLE_JOBS=$jobs

say "linting the Verilog"
names=()
while read -r -a words; do
    names+=("${words[0]}")
    parameters=("${words[@]:1}")
    verilator --lint-only -Wall --default-language 1364-2005 --top-module wattle_engine \
        "${parameters[@]/#/-G}" "$root"/hw/rtl/*.v || fail "the Verilog of ${words[0]}"
done <"$engines"

say "building the simulators"
small_library=(-DWATTLE_PROGRAMS=OFF -DWATTLE_VECTOR=OFF -DWATTLE_FAMILIES=mldsa)
folder=$(variant hw gcc -O2 "${small_library[@]}" -DWATTLE_TESTS=ON -DWATTLE_ENGINES="$engines")
programs=$folder/hw/sim
report=(python3 "$root/hw/tools/report.py" "$engines" "$programs")
compile "$folder" "${names[@]/%/_run}"
if [[ $mode == explore ]]; then
    say "simulating and synthesising ${#names[@]} engines, some minutes each"
    exec "${report[@]}" --signatures 200
fi

tests=("${names[@]/%/_test_rejections}" "${names[@]/%/_test_protocol}"
    "${names[@]/%/_test_streams}")
compile "$folder" "${names[@]/%/_serve}" "${tests[@]}"
say "running the directed tests"
printf '%s\n' "${tests[@]/#/$programs/}" | in_parallel env || fail "the directed tests"

say "building the RV32 firmware"
firmware=$root/build/variants/rv32
configure "$firmware" -DCMAKE_TOOLCHAIN_FILE="$root/cmake/rv32.cmake" "${small_library[@]}" \
    -DWATTLE_HOST=OFF -DWATTLE_WERROR=ON
compile "$firmware" board
report+=(--firmware "$firmware/hw/sim/board")

if [[ $mode == report ]]; then
    say "simulating and synthesising: about ten minutes of processor time"
    exec "${report[@]}" --signatures 1000 --record "$root/hw/recorded.json"
fi
need clang clang-tidy
quietly clang-tidy --quiet --header-filter='^$' -p "$folder" "$root/hw/sim/model.cpp" \
    --extra-arg=-Wno-unknown-warning-option || fail "clang-tidy on the model"
"${report[@]}" --signatures 20 --short
