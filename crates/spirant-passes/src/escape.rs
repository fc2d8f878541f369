//! Escape analysis: whether the address in a parameter outlives the call, or that of an alloca its loop iteration.
//!
//! The analysis follows an address through every value that is computed from it, and through local variables whose own
//! address does not escape. It is conservative, and its work is bounded by a multiple of the size of the body.

use bumpalo::Bump;
use spirant_ir::analysis::{Cycles, Dominators, Uses};
use spirant_ir::{ArenaVec, Body, Cfg, Inst, Intrinsic, Op, ParamFlags, Pool, Value, strip_pointer_casts};
use spirant_link::{Parameter, Program, Symbol};

/// The uses that all queries on one body may inspect, for each instruction of the body.
const STEPS_PER_INSTRUCTION: usize = 32;

pub(crate) fn is_lifetime_marker(op: Op) -> bool {
    matches!(op, Op::Intrinsic { id: Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, .. })
}

/// Returns the indices of the fixed-size allocas that can execute more than once in a call.
pub(crate) fn find_loop_allocas<'a>(body: &Body, cfg: &Cfg, pool: &Pool, arena: &'a Bump) -> &'a [usize] {
    let is_fixed_size = |&index: &usize| {
        matches!(body.insts[index].op, Op::Alloca { .. }) && pool.as_bits(body.insts[index].args[0]).is_some()
    };
    let mut cycles = None;
    let mut allocas = ArenaVec::new_in(arena);
    for &block in &cfg.order[1..] {
        let mut is_in_cycle = |_: &usize| cycles.get_or_insert_with(|| Cycles::new(body, cfg, arena)).contains(block);
        allocas.extend(body.range(block).filter(is_fixed_size).filter(&mut is_in_cycle));
    }
    allocas.into_bump_slice()
}

/// Answers escape queries on one body.
pub(crate) struct EscapeAnalysis<'e> {
    program: &'e Program<'e>,
    is_builtin: &'e dyn Fn(Symbol) -> bool,
    unit: usize,
    body: &'e Body<'e>,
    pool: &'e Pool<'e>,
    uses: Uses<'e>,
    dominators: Dominators<'e>,
    /// For each instruction, one more than the index of the last root that reached it.
    visitors: &'e mut [u32],
    worklist: ArenaVec<'e, usize>,
    remaining_steps: usize,
}

impl<'e> EscapeAnalysis<'e> {
    pub fn new(
        (program, unit): (&'e Program<'e>, usize),
        is_builtin: &'e dyn Fn(Symbol) -> bool,
        (body, cfg): (&'e Body<'e>, &Cfg),
        pool: &'e Pool<'e>,
        arena: &'e Bump,
    ) -> Self {
        Self {
            program,
            is_builtin,
            unit,
            body,
            pool,
            uses: Uses::new(body, cfg, arena),
            dominators: Dominators::new(body, cfg, arena),
            visitors: arena.alloc_slice_fill_copy(body.insts.len(), 0),
            worklist: ArenaVec::new_in(arena),
            remaining_steps: STEPS_PER_INSTRUCTION * body.insts.len(),
        }
    }

    /// Whether the address defined by the parameter or alloca at index `root` escapes. `is_captured` decides that for
    /// each parameter of a defined function that receives the address.
    pub fn may_escape(&mut self, root: usize, mut is_captured: impl FnMut(Parameter) -> bool) -> bool {
        self.worklist.clear();
        self.add_derived(root, root);
        while let Some(derived) = self.worklist.pop() {
            for it in self.uses.get(derived) {
                if !self.consume_step()
                    || self.is_escaping_use(root, it.user as usize, it.operand as usize, &mut is_captured)
                {
                    return true;
                }
            }
        }
        false
    }

    fn consume_step(&mut self) -> bool {
        self.remaining_steps = self.remaining_steps.saturating_sub(1);
        self.remaining_steps != 0
    }

    fn add_derived(&mut self, root: usize, derived: usize) {
        if std::mem::replace(&mut self.visitors[derived], root as u32 + 1) != root as u32 + 1 {
            self.worklist.push(derived);
        }
    }

    fn is_escaping_use(
        &mut self,
        root: usize,
        user: usize,
        operand: usize,
        is_captured: &mut impl FnMut(Parameter) -> bool,
    ) -> bool {
        let inst = &self.body.insts[user];
        let is_parameter = root < self.body.params;
        let ty = self.body.type_of(self.pool, inst.args[operand]);
        let is_access = ty.is_ptr() && !ty.is_vector();
        match (inst.op, operand) {
            (Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }, 0) | (Op::Store { .. }, 1) => return false,
            (Op::ICmp(_) | Op::CondBr | Op::Switch, _) => return false,
            (Op::Ret, _) => return is_parameter,
            (Op::Store { .. }, _) => return self.escapes_through_store(root, user),
            (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, _) => return true,
            // Any other phi can carry the address into the next iteration.
            (Op::Phi, _) if !is_parameter && !self.strictly_dominates(root, user) => return true,
            (Op::Call { .. }, 1..) => match self.program.get_direct_callee(self.unit, self.body, self.pool, inst) {
                Some(callee) if is_access && (self.is_builtin)(callee) => {}
                Some(callee) if is_access => {
                    return self.escapes_as_argument((callee, operand as u32 - 1), is_captured);
                }
                _ => return true,
            },
            (Op::Intrinsic { .. } | Op::Spirv(_), _) if !is_access => return true,
            _ => {}
        }
        let returns_contents =
            matches!(inst.op, Op::Call { .. } | Op::Intrinsic { .. } | Op::Spirv(_)) && !inst.ty.is_ptr();
        if !returns_contents {
            self.add_derived(root, user);
        }
        false
    }

    fn strictly_dominates(&self, first: usize, second: usize) -> bool {
        let block = self.dominators.containing_block(second);
        self.dominators.containing_block(first) != block && self.dominators.dominates(first, block)
    }

    fn escapes_as_argument(&self, parameter: Parameter, is_captured: &mut impl FnMut(Parameter) -> bool) -> bool {
        if self.program.global(parameter.0).is_none() {
            return true;
        }
        let (module, callee) = self.program.locate_module(parameter.0);
        let flags = module.attributes_of(callee).param(parameter.1 as usize).flags;
        let count = module.pool.signature(module.global(callee).value_type).map_or(0, |signature| signature.1.len());
        !flags.intersects(ParamFlags::NO_CAPTURE | ParamFlags::BY_VAL)
            && (!self.program.is_definition(parameter.0) || parameter.1 as usize >= count || is_captured(parameter))
    }

    /// A store does not let the address escape if it is to a local variable whose every load can be followed.
    fn escapes_through_store(&mut self, root: usize, store: usize) -> bool {
        let insts = self.body.insts;
        let slot = strip_pointer_casts(self.pool, insts, insts[store].args[1]).as_inst();
        let Some(slot) = slot.filter(|&slot| matches!(insts[slot].op, Op::Alloca { .. })) else { return true };
        // Unless the slot is as new as the address, a load that the store does not dominate may see an old address.
        let is_fresh =
            root < self.body.params || self.dominators.dominates(root, self.dominators.containing_block(slot));
        let mut addresses = vec![slot];
        while let Some(address) = addresses.pop() {
            for user in self.uses.get(address).iter().map(|it| it.user as usize) {
                let is_current =
                    || is_fresh || self.strictly_dominates(store, user) || self.precedes_in_block(store, user);
                match insts[user] {
                    Inst { op: Op::Load { .. }, .. } if is_current() => self.add_derived(root, user),
                    Inst { op: Op::Store { .. }, args, .. } if args[0] != Value::inst(address) => {}
                    Inst { op, .. } if is_lifetime_marker(op) => {}
                    _ if strip_pointer_casts(self.pool, insts, Value::inst(user)) == Value::inst(slot) => {
                        addresses.push(user)
                    }
                    _ => return true,
                }
                if !self.consume_step() {
                    return true;
                }
            }
        }
        false
    }

    fn precedes_in_block(&self, first: usize, second: usize) -> bool {
        first < second && self.dominators.containing_block(first) == self.dominators.containing_block(second)
    }
}
