//! Support for spirant's benchmarks and budget test. Linking this crate installs an allocator that counts allocations.

mod allocations;
mod counting_allocator;

pub use allocations::Allocations;

use anyhow::{Context, Result};
use std::env;
use std::path::PathBuf;

/// One of the files that `scripts/workloads.sh` builds.
pub fn get_workload_path(name: &str) -> Result<PathBuf> {
    let directory = env::var_os("WORKLOADS").context("WORKLOADS is not set: scripts/workloads.sh prints it")?;
    Ok(PathBuf::from(directory).join(name))
}
