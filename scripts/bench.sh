#!/usr/bin/env bash
# Build the workloads and spirant, and run the benchmarks; see --help. $WORKLOADS and $SPIRANT name existing ones.
set -euo pipefail
# shellcheck source=scripts/workloads.sh
. "$(dirname "$0")/workloads.sh"

select_release_build
export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-$SPIRANT_TOOLS/vendors}
exec python3 "$root/benches/process/main.py" "$@"
