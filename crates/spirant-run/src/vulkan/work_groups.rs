//! Divides a launch into work-groups and subgroups, within the limits of the device.

use super::Device;
use crate::Range;
use crate::error::{Error, Result, ensure};
use crate::module::reflection::KernelReflection;

/// Returns the subgroup size of the pipeline, unless the kernel cannot observe it.
pub(super) fn choose_sub_group_size(
    device: &Device,
    kernel: &KernelReflection,
    uses_subgroups: bool,
    group_size: [u32; 3],
) -> Result<Option<u32>> {
    let item_count = group_size.iter().product::<u32>();
    let sizes = &device.sub_group_sizes;
    let is_possible = |&size: &u32| {
        size.is_power_of_two()
            && sizes.contains(&size)
            && (sizes.start() == sizes.end() || item_count.div_ceil(size) <= device.max_sub_group_count)
    };
    match kernel.attributes.sub_group_size {
        Some(size) if !is_possible(&size) => {
            let feature = format!("a subgroup size of {size} in a work-group of {item_count}; its sizes are {sizes:?}");
            Err(Error::unsupported(&device.name, feature))
        }
        None if uses_subgroups => Ok([device.default_sub_group_size, *sizes.end()].into_iter().find(is_possible)),
        required => Ok(required),
    }
}

/// Returns the work-group size and the number of work-groups.
pub(super) fn divide_range(device: &Device, kernel: &KernelReflection, range: &Range) -> Result<([u32; 3], [u32; 3])> {
    let limits = &device.limits;
    let required = kernel.required_group_size.map(|size| size.map(|side| side as usize));
    let limit = kernel.attributes.limit_group_size(limits.max_compute_work_group_invocations as usize);
    let mut local = range.choose_local_size(limit, required)?;
    if local.is_empty() {
        local = kernel.attributes.choose_group_size(&range.global, limit);
    } else if !device.has_linear_sub_groups {
        kernel.attributes.check_rows(&local)?;
    }
    let (mut size, mut count) = ([1; 3], [1; 3]);
    for (dimension, &global) in range.global.iter().enumerate() {
        let side = local.get(dimension).copied().unwrap_or(1);
        let (max_side, max_count) =
            (limits.max_compute_work_group_size[dimension], limits.max_compute_work_group_count[dimension]);
        ensure!(side <= max_side as usize, "local size {dimension}: expected at most {max_side}, found {side}");
        ensure!(global.is_multiple_of(side), "global size {dimension}: expected a multiple of {side}, found {global}");
        ensure!(
            global / side <= max_count as usize && u32::try_from(global).is_ok(),
            "global size {dimension}: expected at most {max_count} work-groups of {side} and a 32-bit size, found {global}"
        );
        (size[dimension], count[dimension]) = (side as u32, (global / side) as u32);
    }
    Ok((size, count))
}
