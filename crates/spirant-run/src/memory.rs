//! Checks sizes of device memory, and allocates the host memory that receives it.

use crate::error::{Error, Result, ensure};

/// Fails unless `size` bytes are a valid allocation on a device whose largest has `limit` bytes.
pub(crate) fn check_allocation_size(size: usize, limit: u64) -> Result<()> {
    ensure!((1..=limit).contains(&(size as u64)), "allocation size: expected 1 to {limit} bytes, found {size}");
    Ok(())
}

/// Fails unless a work-group with `size` bytes of local memory fits a device that has `limit` bytes.
pub(crate) fn check_local_memory_size(size: u64, limit: u64) -> Result<()> {
    ensure!(size <= limit, "local memory: expected at most {limit} bytes on this device, found {size}");
    Ok(())
}

/// Returns a vector of `size` bytes, which `fill` overwrites.
pub(crate) fn read_into_vec<T: bytemuck::Pod>(
    size: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<Vec<T>> {
    let element_size = size_of::<T>();
    ensure!(
        size.checked_rem(element_size) == Some(0),
        "size: expected a multiple of {element_size} bytes, found {size}"
    );
    let mut values = bytemuck::try_zeroed_vec(size / element_size).or(Err(Error::OutOfMemory { size }))?;
    fill(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}
