#!/usr/bin/env bash
# Check the Python package as installed outside the checkout: from a wheel, and from a git URL, which has what is
# committed. Both are debug builds.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
tools=${SPIRANT_TOOLS:-$root/.tools}
export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-$tools/vendors} VK_DRIVER_FILES=${VK_DRIVER_FILES:-$tools/lavapipe.json}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/check-package} MATURIN_PEP517_ARGS=--profile=dev
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1 PYTHONDONTWRITEBYTECODE=1

work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"
python3 -m venv environment
PATH=$PWD/environment/bin:$PATH

echo "==> The wheel"
pip wheel --no-deps "$root"
pip install spirant-*-cp311-abi3-*.whl llvmlite==0.50.0
python -m unittest discover --start-directory "$root/crates/spirant-python/tests"

echo "==> From git"
pip uninstall --yes spirant
pip install "git+file://$root"
spirant "$root/examples/scale.ll" -o command.spv
python -c 'import spirant, sys; sys.stdout.buffer.write(spirant.translate(sys.stdin.read()))' \
    <"$root/examples/scale.ll" | cmp - command.spv
echo "All checks passed."
