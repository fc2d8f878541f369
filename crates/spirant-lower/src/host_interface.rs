//! The imports and specialization constants of the output, which selection records on any thread.

use spirant_emit::signature::{Number, SpecializationConstant};
use spirant_emit::spirv::ExecutionMode;
use spirant_ir::Ty;
use std::collections::{BTreeMap, BTreeSet};

/// The modes that give a Vulkan module the IR's semantics for the floats of a width, with their device properties.
pub(crate) const FLOAT_CONTROLS: [(u32, ExecutionMode, &str); 6] = [
    (16, ExecutionMode::SignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserveFloat16"),
    (32, ExecutionMode::SignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserveFloat32"),
    (64, ExecutionMode::SignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserveFloat64"),
    (16, ExecutionMode::RoundingModeRTE, "shaderRoundingModeRTEFloat16"),
    (32, ExecutionMode::RoundingModeRTE, "shaderRoundingModeRTEFloat32"),
    (64, ExecutionMode::RoundingModeRTE, "shaderRoundingModeRTEFloat64"),
];

/// The tables are sorted, so their order does not depend on the threads.
#[derive(Default)]
pub struct HostInterface {
    /// The linkage names of the imported functions and variables.
    pub imports: BTreeSet<String>,
    /// By `SpecId`, type and default value. Several calls may define the same constant.
    pub specialization_constants: BTreeMap<(u32, u16, bool, u64), SpecializationConstant>,
    /// The Vulkan device features that no capability implies.
    pub device_features: BTreeSet<&'static str>,
}

impl HostInterface {
    /// `ty` is a scalar type.
    pub(crate) fn add_specialization_constant(&mut self, id: u32, ty: Ty, default_bits: u64) {
        if let Some(number) = describe_number(ty) {
            let constant = SpecializationConstant::new(id, number, default_bits);
            self.specialization_constants.insert((id, number.bits, number.float, default_bits), constant);
        }
    }
}

/// Describes a scalar or vector of numbers that have up to 64 bits.
pub(crate) fn describe_number(ty: Ty) -> Option<Number> {
    let scalar = Some(ty.scalar()).filter(|scalar| (scalar.is_int() || scalar.is_float()) && scalar.bits() <= 64)?;
    Some(Number { float: scalar.is_float(), bits: scalar.bits() as u16, lanes: ty.lanes().max(1).try_into().ok()? })
}
