//! Checks a unary `float` function for up to all 2^32 operands, on the device.

use crate::support::error::ErrorRecord;
use crate::support::format::Format;
use crate::support::functions::Function;
use crate::{WORK_GROUP_SIZE, run_module};
use anyhow::{Error, Result};
use spirv_tests::device::{Call, Input};

const MAX_WORK_ITEM_COUNT: u64 = 1 << 16;

/// Checks one in `stride` of all floats. `stride` must be a power of two.
pub fn sweep_floats(function: &'static Function, stride: u64, flushes_subnormals: bool) -> Result<()> {
    let (name, operand_count) = (function.name, (1 << 32) / stride);
    let module = include_str!("sweep.ll")
        .replace("LENGTHFUNCTION", &format!("{}{name}", name.len()))
        .replace("NEGATIVE_MIN_BINADE", if name == "lgamma" { "1.0" } else { "0x3810000000000000" });
    let work_item_count = operand_count.isqrt().next_power_of_two().clamp(WORK_GROUP_SIZE as u64, MAX_WORK_ITEM_COUNT);
    let divide = |total: u64| Input::Value(((total / work_item_count).max(1) as u32).to_le_bytes().to_vec());
    let call = Call {
        kernel: "sweep".into(),
        global: vec![work_item_count as usize],
        local: vec![WORK_GROUP_SIZE],
        offset: [0; 3],
        args: vec![Input::Buffer(vec![0; 2 * work_item_count as usize]), divide(1 << 32), divide(operand_count)],
    };
    let mut record = ErrorRecord::new(function, Format::Float, flushes_subnormals);
    for pair in run_module(&module, vec![call])?[0].as_chunks::<2>().0 {
        let [operand, actual] = pair.map(|bits| f32::from_bits(bits).into());
        record.add_result([operand, 1.0, 1.0], actual);
    }
    eprintln!("sweep/{name}: {:.2}", record.max_error);
    record.check_limit().map_err(Error::msg)
}
