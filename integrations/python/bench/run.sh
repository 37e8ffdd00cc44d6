#!/usr/bin/env bash
# run.sh [MESSAGE_BYTES]: builds the module with the benchmark's C loops, and runs speed.py.
source "$(dirname "$0")/../../../scripts/common.sh"

need "${test_packages[@]}"
python=$(conda_tool python-pyca)
configure "$root/build" -DWATTLE_TESTS=ON
compile "$root/build" python_bench
PYTHONPATH=$root/build/python/bench "$python" "$root/integrations/python/bench/speed.py" "$@"
