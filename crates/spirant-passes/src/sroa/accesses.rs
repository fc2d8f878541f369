//! Finds the allocas that are accessed only at constant offsets, and their accesses.

use crate::escape::is_lifetime_marker;
use bumpalo::Bump;
use spirant_ir::{ArenaVec, Body, CastOp, Cfg, Flags, Inst, Intrinsic, Op, Pool, Ty, Value, constant_offset};

/// A pointer into an alloca.
#[derive(Clone, Copy)]
pub(super) struct Address {
    /// The index of the alloca.
    pub alloca: usize,
    pub offset: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AccessKind {
    /// A load or a store.
    Typed(Ty),
    /// The source of a copy.
    RawRead,
    /// The destination of a copy or of a fill.
    RawWrite,
}

/// An access to `size` bytes that are inside the alloca.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub address: Address,
    pub size: u64,
    pub kind: AccessKind,
}

/// Tables are indexed by instruction.
pub(super) struct AllocaAccesses<'a> {
    pub addresses: &'a mut [Option<Address>],
    /// The size of each reachable alloca that has no other use than `accesses`.
    pub sizes: &'a mut [Option<u64>],
    /// Sorted by alloca, then in program order.
    pub accesses: ArenaVec<'a, Access>,
}

pub(super) fn is_copy(op: Op) -> bool {
    matches!(op, Op::Intrinsic { id: Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove, .. })
}

pub(super) fn is_fill(op: Op) -> bool {
    matches!(op, Op::Intrinsic { id: Intrinsic::Memset | Intrinsic::MemsetInline, .. })
}

impl<'a> AllocaAccesses<'a> {
    pub fn collect(body: &Body, cfg: &Cfg, pool: &Pool, arena: &'a Bump) -> Self {
        let mut found = Self {
            addresses: arena.alloc_slice_fill_copy(body.insts.len(), None),
            sizes: arena.alloc_slice_fill_copy(body.insts.len(), None),
            accesses: ArenaVec::new_in(arena),
        };
        let iter_indices = || cfg.order.iter().flat_map(|&block| body.range(block));
        for index in iter_indices() {
            found.addresses[index] = found.compute_address(index, &body.insts[index], pool);
        }
        // A phi may precede the definition of its operand, so uses are checked in a second pass.
        for index in iter_indices() {
            let inst = &body.insts[index];
            if found.addresses[index].is_some() || matches!(inst.op, Op::Debug(_)) || is_lifetime_marker(inst.op) {
                continue;
            }
            for (position, &operand) in inst.args.iter().enumerate() {
                let Some(address) = found.get_address(operand) else { continue };
                let available = found.sizes[address.alloca].and_then(|size| size.checked_sub(address.offset));
                match classify_use(inst, position, body, pool).filter(|&(size, _)| Some(size) <= available) {
                    Some((size, kind)) => found.accesses.push(Access { address, size, kind }),
                    None => found.sizes[address.alloca] = None,
                }
            }
        }
        found.accesses.sort_by_key(|access| access.address.alloca);
        found
    }

    /// The address that `value` is, whether or not its alloca qualifies.
    pub fn get_address(&self, value: Value) -> Option<Address> {
        self.addresses[value.as_inst()?]
    }

    fn compute_address(&mut self, index: usize, inst: &Inst, pool: &Pool) -> Option<Address> {
        match inst.op {
            _ if !inst.ty.is_ptr() || inst.ty.is_vector() => None,
            Op::Alloca { allocated, .. } => {
                self.sizes[index] = Some(pool.alloc_size(allocated).checked_mul(pool.as_bits(inst.args[0])?)?);
                Some(Address { alloca: index, offset: 0 })
            }
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Copy | Op::Freeze => self.get_address(inst.args[0]),
            Op::Gep { source } => {
                let base = self.get_address(inst.args[0])?;
                let offset = base.offset.wrapping_add(constant_offset(pool, source, &inst.args[1..])?);
                Some(Address { offset, ..base })
            }
            _ => None,
        }
    }
}

/// Returns the size and the kind of the access through operand `position` of `inst`; `None` for any other use.
fn classify_use(inst: &Inst, position: usize, body: &Body, pool: &Pool) -> Option<(u64, AccessKind)> {
    let ty = match (inst.op, position) {
        _ if inst.flags.contains(Flags::VOLATILE) => return None,
        (Op::Load { atomic: None, .. }, 0) => inst.ty,
        (Op::Store { atomic: None, .. }, 1) => body.type_of(pool, inst.args[0]),
        (op, _) if (is_copy(op) || is_fill(op)) && pool.as_bits(inst.args[3]) == Some(0) => {
            let kind = if position == 0 { AccessKind::RawWrite } else { AccessKind::RawRead };
            return Some((pool.as_bits(inst.args[2])?, kind));
        }
        _ => return None,
    };
    Some((pool.store_size(ty), AccessKind::Typed(ty)))
}
