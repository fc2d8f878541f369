#!/usr/bin/env bash
# Install what the tests need, then run them all. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
cargo test --workspace "$@"
