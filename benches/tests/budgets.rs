//! Regression budgets. They are counts and not times, so they hold on any x86-64 machine.

use std::env;

use anyhow::{Context, Result, ensure};
use spirant_benches::{Allocations, get_workload_path};
use spirv_tests::tools::{capture_output, find_tool};

const METRICS: [&str; 3] = ["million machine instructions", "allocations", "KiB of peak heap"];

/// Each workload and its maximum for each of [`METRICS`], on one thread.
const BUDGETS: [(&str, [u64; 3]); 7] = [
    ("small.bc", [1, 330, 48]),
    ("libclc.bc", [136, 1_290, 2_080]),
    ("libclc.ll", [249, 1_330, 2_100]),
    ("libclc-g.bc", [714, 18_900, 3_770]),
    ("libclc-o3.bc", [757, 6_300, 6_880]),
    ("standard-library.bc", [259, 14_200, 4_180]),
    ("hashcat.bc", [786, 2_680, 20_500]),
];

/// Returns the number of machine instructions that the release build `$SPIRANT` executes for `workload`.
fn count_instructions(workload: &str) -> Result<u64> {
    let spirant = env::var_os("SPIRANT").context("SPIRANT is not set: run scripts/check-libclc.sh")?;
    let mut valgrind = find_tool("valgrind")?;
    valgrind.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]).arg(spirant);
    let output = capture_output(valgrind.arg(get_workload_path(workload)?).args(["-j1", "-o", "-"]), &[])?;
    let log = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "{workload}: valgrind failed with {}:\n{log}", output.status);
    let count = log.lines().find_map(|line| line.split_once("Collected : ")?.1.parse().ok());
    count.with_context(|| format!("expected `Collected : N` in the output of callgrind, found:\n{log}"))
}

#[test]
#[ignore = "needs the workloads and a release build: run scripts/check-libclc.sh"]
fn workloads_stay_within_their_budgets() -> Result<()> {
    let mut violations = Vec::new();
    for (workload, budgets) in BUDGETS {
        let allocations = Allocations::measure_translation(&get_workload_path(workload)?)?;
        let counts = [count_instructions(workload)?.div_ceil(1_000_000), allocations.count(), allocations.peak_kib()];
        for ((metric, actual), budget) in METRICS.into_iter().zip(counts).zip(budgets) {
            let summary = format!("{workload}: {actual} {metric}, budget {budget}");
            println!("{summary}");
            violations.extend((actual > budget).then_some(summary));
        }
    }
    ensure!(violations.is_empty(), "budgets exceeded:\n{}", violations.join("\n"));
    Ok(())
}
