//! Converts the scopes and semantics of atomics and barriers from OpenCL's memory model to Vulkan's.
//!
//! Vulkan requires constants, so a scope or an order that is computed at run time becomes the strongest. Writes are
//! made available at every release and visible at every acquire, which OpenCL's model implies.

use super::shader_op::{build_core, get_core_opcode};
use crate::PassContext;
use crate::builtins::is_atomic_instruction;
use crate::rewrite::{Operand, Parts, Rewriter, alloc_part, rewrite_body};
use bumpalo::Bump;
use spirant_grammar::spirv::{self, MemorySemantics as Semantics, Scope};
use spirant_ir::{Body, Builder, Cfg, Inst, Op, Pool, ProgramFeatures, Result, Ty, Value, bail};

const ALL_MEMORY: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::WORKGROUP_MEMORY);

/// Whether `op` is an atomic instruction or a barrier.
pub fn is_synchronization(op: spirv::Op) -> bool {
    is_atomic_instruction(op) || matches!(op, spirv::Op::ControlBarrier | spirv::Op::MemoryBarrier)
}

/// Returns the opcode if `op` is an atomic instruction or a barrier.
fn get_opcode(op: Op) -> Option<spirv::Op> {
    get_core_opcode(op).filter(|&op| is_synchronization(op))
}

pub(crate) fn convert_synchronization<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> Result<Option<Body<'a>>> {
    if body.insts.iter().all(|inst| get_opcode(inst.op).is_none()) {
        return Ok(None);
    }
    context.features.require(ProgramFeatures::SYNCHRONIZATION)?;
    rewrite_body(body, cfg, pool, arena, &mut Synchronization).map(Some)
}

/// What one `MemorySemantics` operand orders.
#[derive(Clone, Copy)]
struct Order {
    acquires: bool,
    releases: bool,
    is_sequential: bool,
    memories: Semantics,
}

impl Order {
    fn decode(pool: &Pool, semantics: Value) -> Self {
        let bits = pool.as_bits(semantics).map_or(Semantics::all(), |bits| Semantics::from_bits_retain(bits as u32));
        let both = Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
        let mut memories = bits & (ALL_MEMORY | Semantics::IMAGE_MEMORY);
        if bits.contains(Semantics::CROSS_WORKGROUP_MEMORY) {
            memories |= Semantics::UNIFORM_MEMORY;
        }
        Self {
            acquires: bits.intersects(both | Semantics::ACQUIRE),
            releases: bits.intersects(both | Semantics::RELEASE),
            is_sequential: bits.contains(Semantics::SEQUENTIALLY_CONSISTENT),
            memories,
        }
    }

    /// Vulkan requires an order and a memory either both or neither.
    fn encode(self, scope: Scope) -> Semantics {
        let order = match (self.acquires, self.releases) {
            _ if self.memories.is_empty() || scope == Scope::Invocation => return Semantics::RELAXED,
            (false, false) => return Semantics::RELAXED,
            (true, false) => Semantics::ACQUIRE | Semantics::MAKE_VISIBLE,
            (false, true) => Semantics::RELEASE | Semantics::MAKE_AVAILABLE,
            (true, true) => Semantics::ACQUIRE_RELEASE | Semantics::MAKE_VISIBLE | Semantics::MAKE_AVAILABLE,
        };
        order | self.memories
    }
}

/// Vulkan has no scope that is wider than a device.
fn convert_scope(pool: &Pool, scope: Value) -> Scope {
    match pool.as_bits(scope).and_then(|number| Scope::from_u32(number as u32)) {
        Some(scope @ (Scope::Invocation | Scope::Subgroup | Scope::Workgroup)) => scope,
        _ => Scope::Device,
    }
}

fn build_memory_barrier(b: &mut Builder, scope: Scope, order: Order) {
    let semantics = order.encode(scope);
    if semantics != Semantics::RELAXED {
        let operands = [scope as u32, semantics.bits()].map(|number| b.int(Ty::I32, number.into()));
        build_core(b, spirv::Op::MemoryBarrier, Ty::VOID, &operands);
    }
}

struct Synchronization;

impl<'a> Rewriter<'a> for Synchronization {
    fn requires_rewrite(&mut self, _: usize, inst: &Inst, _: &Body, _: &mut Pool) -> Result<bool> {
        Ok(get_opcode(inst.op).is_some())
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder<'a, '_, '_>,
        _: usize,
        inst: &Inst,
        operands: &[Operand<'a>],
    ) -> Result<Parts<'a>> {
        let args = b.arena.alloc_slice_fill_iter(operands.iter().map(Operand::value));
        let opcode = get_opcode(inst.op);
        if opcode == Some(spirv::Op::MemoryBarrier) {
            build_memory_barrier(b, convert_scope(b.pool, args[0]), Order::decode(b.pool, args[1]));
            return Ok(&[]);
        }
        let (scope, mut order) = (convert_scope(b.pool, args[1]), Order::decode(b.pool, args[2]));
        match opcode {
            Some(spirv::Op::ControlBarrier) => {
                if !matches!(convert_scope(b.pool, args[0]), Scope::Workgroup | Scope::Subgroup) {
                    bail!(
                        Unsupported,
                        "the execution scope of a barrier must be a constant Workgroup or Subgroup on Vulkan"
                    );
                }
                // A barrier that names a memory orders it, as in OpenCL C 1.x.
                if !order.acquires && !order.releases {
                    (order.acquires, order.releases) = (true, true);
                }
            }
            Some(spirv::Op::AtomicLoad) => {
                // Vulkan has no sequential consistency. The fence orders the load after earlier stores.
                if order.is_sequential {
                    build_memory_barrier(b, scope, order);
                }
                order.releases = false;
            }
            Some(spirv::Op::AtomicStore) => order.acquires = false,
            Some(spirv::Op::AtomicCompareExchange) => {
                let failure = Order { releases: false, ..Order::decode(b.pool, args[3]) };
                (order.acquires, order.memories) =
                    (order.acquires | failure.acquires, order.memories | failure.memories);
                args[3] = b.int(Ty::I32, failure.encode(scope).bits().into());
            }
            _ => {}
        }
        (args[1], args[2]) = (b.int(Ty::I32, scope as i64), b.int(Ty::I32, order.encode(scope).bits().into()));
        let result = b.push(inst.op, inst.ty, inst.flags, args);
        Ok(alloc_part(b, result))
    }
}
