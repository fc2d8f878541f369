#!/usr/bin/env bash
# Check the budgets of instructions and heap, and run the translated libclc in its real consumers.
# An argument filters the tests by name.
set -euo pipefail
# shellcheck source=scripts/workloads.sh
. "$(dirname "$0")/workloads.sh"

unpack_package mesa-opencl-icd
build_workloads standard-library.bc hashcat.bc
select_release_build
cd "$root"
cargo test --workspace --no-fail-fast --test budgets --test libclc -- --ignored --show-output "$@"
