//! Random programs for `structurize`, `sroa` and `inline`, on the Vulkan device against the generators' models.
//!
//! `SPIRANT_PROGRAM_COUNT` sets the number of programs of each kind.

use anyhow::{Context, Result, ensure};
use spirv_tests::control_flow::{self, GROUP_SIZE, Graph};
use spirv_tests::device::{Call, Code, execute_calls};
use spirv_tests::private_memory::{self, BYTE_COUNT};
use spirv_tests::tools::{VULKAN_FLAG, translate_ir};
use std::ops::Range;

const DEFAULT_PROGRAM_COUNT: u64 = 40;
const PROGRAMS_PER_MODULE: u64 = 4;
const GROUP_COUNT: usize = 2;

/// Calls `check_module` with the seeds of each module.
fn check_programs(check_module: impl Fn(Range<u64>) -> Result<()>) -> Result<()> {
    let count = std::env::var("SPIRANT_PROGRAM_COUNT").map_or(Ok(DEFAULT_PROGRAM_COUNT), |count| count.parse())?;
    (0..count).step_by(PROGRAMS_PER_MODULE as usize).try_for_each(|first| {
        let seeds = first..first + PROGRAMS_PER_MODULE;
        check_module(seeds.clone()).with_context(|| format!("seeds {seeds:?}"))
    })
}

fn check_output(text: &str, call: Call, expected: &[u32]) -> Result<()> {
    let module = translate_ir(text.as_bytes(), &[VULKAN_FLAG])?;
    let outcome = execute_calls(Code::Spirv(module), vec![call])?;
    let actual = &outcome.memory[0][0];
    ensure!(actual == expected, "expected {expected:08x?}, found {actual:08x?}");
    Ok(())
}

fn convert_to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn random_graphs_with_barriers_match_the_model() -> Result<()> {
    check_programs(|seeds| {
        let (graphs, global_size) = (Vec::from_iter(seeds.map(Graph::generate)), GROUP_COUNT * GROUP_SIZE);
        let first_ids = || (0..global_size as u32).step_by(GROUP_SIZE);
        let expected: Vec<_> = graphs.iter().flat_map(|it| first_ids().flat_map(|id| it.compute_results(id))).collect();
        let call =
            Call { global: vec![global_size], local: vec![GROUP_SIZE], ..Call::new("test", expected.len(), &[0]) };
        check_output(&control_flow::print_module(&graphs, global_size), call, &expected)
    })
}

#[test]
fn random_private_accesses_match_the_model() -> Result<()> {
    check_programs(|seeds| {
        let mut input = [0; BYTE_COUNT];
        fastrand::Rng::with_seed(seeds.start).fill(&mut input);
        let (text, expected) = private_memory::generate_module(seeds, &input);
        let expected = convert_to_words(&expected);
        check_output(&text, Call::new("test", expected.len(), &convert_to_words(&input)), &expected)
    })
}
