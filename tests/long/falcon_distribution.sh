#!/usr/bin/env bash
# Falcon's statistical tests on 150 times as many signatures, which shows a bias 12 times smaller.
set -euo pipefail

"$1/tests/test_falcon_distribution" 300000
