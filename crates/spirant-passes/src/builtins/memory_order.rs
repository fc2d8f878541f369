//! Converts OpenCL C's memory scopes, memory orders and fence flags to SPIR-V scopes and semantics.
//!
//! A constant converts to a constant. Any other value is converted at run time, without a branch.

use super::expander::{Arg, Expander};
use spirant_grammar::spirv::{MemorySemantics, Scope};
use spirant_ir::{BinOp, Result, Ty};

/// The values of `memory_scope`.
pub(super) const WORK_GROUP: u32 = 1;
pub(super) const DEVICE: u32 = 2;
pub(super) const SUB_GROUP: u32 = 4;

/// The values of `memory_order`.
pub(super) const RELAXED: u32 = 0;
pub(super) const ACQUIRE: u32 = 2;
pub(super) const RELEASE: u32 = 3;
pub(super) const ACQ_REL: u32 = 4;
pub(super) const SEQ_CST: u32 = 5;

/// `CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE` and `CLK_IMAGE_MEM_FENCE`.
pub(super) const LOCAL_FENCE: u32 = 1;
pub(super) const GLOBAL_FENCE: u32 = 2;
const IMAGE_FENCE: u32 = 4;

/// The left shift from the local and global fence flags to their `MemorySemantics` bits.
pub(super) const FENCE_SHIFT: u32 = 8;

/// The order bits of `MemorySemantics`.
const ACQUIRE_BIT: u32 = MemorySemantics::ACQUIRE.bits();
const RELEASE_BIT: u32 = MemorySemantics::RELEASE.bits();
const ACQ_REL_BIT: u32 = MemorySemantics::ACQUIRE_RELEASE.bits();
const SEQ_CST_BIT: u32 = MemorySemantics::SEQUENTIALLY_CONSISTENT.bits();

/// The width of an entry in a lookup table that is packed into an `i32`.
const ENTRY_BITS: u32 = 5;

/// How an operation accesses memory, which limits its valid orders.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    ReadWrite,
}

impl Access {
    /// Replaces the order bits of `semantics` with the strongest single order that they imply and the access allows.
    pub fn restrict_semantics(self, semantics: u32) -> u32 {
        let acquires = semantics & (ACQUIRE_BIT | ACQ_REL_BIT) != 0 && self != Self::Write;
        let releases = semantics & (RELEASE_BIT | ACQ_REL_BIT) != 0 && self != Self::Read;
        let order = match (acquires, releases) {
            _ if semantics & SEQ_CST_BIT != 0 => SEQ_CST_BIT,
            (true, true) => ACQ_REL_BIT,
            (true, false) => ACQUIRE_BIT,
            (false, true) => RELEASE_BIT,
            (false, false) => 0,
        };
        semantics & !(ACQUIRE_BIT | RELEASE_BIT | ACQ_REL_BIT | SEQ_CST_BIT) | order
    }
}

/// Returns `table[index]`. `enum_name` is the OpenCL C type of `index`.
fn build_lookup(x: &mut Expander, table: &[u32], index: Arg, enum_name: &str) -> Result<Arg> {
    x.check_exact_type(index, Ty::I32)?;
    if let Some(number) = x.get_constant(index) {
        let make_error = || x.make_value_error(index, format_args!("a {enum_name} below {}", table.len()));
        let entry = *table.get(number as usize).ok_or_else(make_error)?;
        return Ok(x.make_int32(entry));
    }
    let packed = x.make_int32(table.iter().rev().fold(0, |packed, entry| packed << ENTRY_BITS | entry));
    let shift = x.binary_imm(BinOp::Mul, index.value, ENTRY_BITS.into());
    let shifted = x.lshr(packed.value, shift);
    let entry = x.binary_imm(BinOp::And, shifted, (1 << ENTRY_BITS) - 1);
    Ok(x.derive_arg(index, entry))
}

/// Converts a `memory_scope` to a `Scope`.
pub(super) fn convert_scope(x: &mut Expander, scope: Arg) -> Result<Arg> {
    let scopes = [Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice, Scope::Subgroup];
    build_lookup(x, &scopes.map(|scope| scope as u32), scope, "memory_scope")
}

/// Converts a `memory_order` and the `cl_mem_fence_flags` that it applies to into `MemorySemantics`.
pub(super) fn convert_semantics(x: &mut Expander, access: Access, order: Arg, flags: Arg) -> Result<Arg> {
    let orders = [0, ACQUIRE_BIT, ACQUIRE_BIT, RELEASE_BIT, ACQ_REL_BIT, SEQ_CST_BIT];
    let order = build_lookup(x, &orders.map(|order| access.restrict_semantics(order)), order, "memory_order")?;
    let memories = convert_fence_flags(x, flags)?;
    Ok(match (x.get_constant(order), x.get_constant(memories)) {
        (_, Some(0)) => memories,
        (Some(order), Some(memories)) => x.make_int32(order | memories),
        _ => {
            let semantics = x.or(order.value, memories.value);
            x.make_arg(semantics)
        }
    })
}

fn convert_fence_flags(x: &mut Expander, flags: Arg) -> Result<Arg> {
    const FIELDS: [(u32, u32); 2] = [(LOCAL_FENCE | GLOBAL_FENCE, FENCE_SHIFT), (IMAGE_FENCE, FENCE_SHIFT + 1)];
    x.check_exact_type(flags, Ty::I32)?;
    if let Some(flags) = x.get_constant(flags) {
        return Ok(x.make_int32(FIELDS.iter().map(|(mask, shift)| (flags & mask) << shift).sum()));
    }
    let [low, high] = FIELDS.map(|(mask, shift)| {
        let field = x.binary_imm(BinOp::And, flags.value, mask.into());
        x.binary_imm(BinOp::Shl, field, shift.into())
    });
    let memories = x.or(low, high);
    Ok(x.derive_arg(flags, memories))
}
