//! An example kernel. `docs/rust-kernels.md` has the commands that run it.

#![no_std]

use core::slice;
use spirant_kernel::{barrier, get_group_id, get_local_id, get_local_size, local_memory};

const MAX_GROUP_SIZE: usize = 64;

/// Replaces each of `totals` by the sum of the squares in one row of `matrix`. A work-group takes one row.
///
/// # Safety
///
/// `matrix` must have `length` elements, and `totals` one for each work-group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sum_squares(matrix: *const f32, length: usize, row_length: usize, totals: *mut f32) {
    let (row_index, lane, lane_count) = (get_group_id(0), get_local_id(0), get_local_size(0));
    let matrix = unsafe { slice::from_raw_parts(matrix, length) };
    // If this bounds check fails, the work-item ends.
    let row = &matrix[row_index * row_length..][..row_length];
    let partial_sum: f32 = row.iter().skip(lane).step_by(lane_count).map(|value| value * value).sum();

    let partial_sums = local_memory!([f32; MAX_GROUP_SIZE]);
    assert!(lane_count <= MAX_GROUP_SIZE, "expected at most {MAX_GROUP_SIZE} work-items, found {lane_count}");
    unsafe {
        (*partial_sums)[lane] = partial_sum;
        barrier();
        if lane == 0 {
            *totals.add(row_index) = slice::from_raw_parts(partial_sums.cast::<f32>(), lane_count).iter().sum();
        }
    }
}
