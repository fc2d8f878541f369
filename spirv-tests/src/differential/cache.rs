//! Stores the results of LLVM's tools, so that a run can be repeated on another device, or on a machine without LLVM.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use anyhow::Result;

/// Returns the result of `compute` for `key`, from the directory `$SPIRANT_LLVM_CACHE` if that is set and has it.
pub(super) fn get_or_compute(key: impl Hash, compute: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let Some(directory) = env::var_os("SPIRANT_LLVM_CACHE") else { return compute() };
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let path = Path::new(&directory).join(format!("{:016x}", hasher.finish()));
    if !path.exists() {
        let file = tempfile::NamedTempFile::new_in(&directory)?;
        fs::write(&file, compute()?)?;
        file.persist(&path)?;
    }
    Ok(fs::read(path)?)
}
