//! Finds the string literals that reach `vprintf` and `__assertfail` through stack slots and argument buffers.

use crate::builtins::get_string_literal;
use bumpalo::Bump;
use spirant_ir::analysis::Uses;
use spirant_ir::{Body, Builder, Cfg, Inst, Module, Op, Pool, Ty, Value, constant_offset, strip_pointer_casts};
use std::cell::OnceCell;

/// The most instructions before a call of `vprintf` that are searched for the store of one argument.
const MAX_SEARCHED_INSTS: usize = 256;
/// The most copies through stack slots, or offsets of one address, that are followed.
const MAX_STEPS: usize = 8;
/// The most values that are inspected to find the formats of one call.
const MAX_FORMATS: usize = 64;

/// Follows values of the old body through memory, because `printf` needs to know its strings at compile time.
pub(super) struct StoredValues<'c, 'a> {
    pub body: &'c Body<'a>,
    cfg: &'c Cfg<'a>,
    arena: &'a Bump,
    /// For each alloca that is only loaded from and stored to once, that value.
    slot_values: OnceCell<Vec<Option<Value>>>,
}

impl<'c, 'a> StoredValues<'c, 'a> {
    pub fn new(body: &'c Body<'a>, cfg: &'c Cfg<'a>, arena: &'a Bump) -> Self {
        Self { body, cfg, arena, slot_values: OnceCell::new() }
    }

    fn find_slot_values(&self) -> Vec<Option<Value>> {
        let (insts, uses) = (self.body.insts, Uses::new(self.body, self.cfg, self.arena));
        let find_value = |slot: usize| {
            let is_read = |op| matches!(op, Op::Load { .. } | Op::Debug(_)) || crate::escape::is_lifetime_marker(op);
            let mut writers = uses.get(slot).iter().map(|it| &insts[it.user as usize]).filter(|it| !is_read(it.op));
            match (insts[slot].op, writers.next(), writers.next()) {
                (Op::Alloca { .. }, Some(&Inst { op: Op::Store { .. }, args: &[value, _], .. }), None) => Some(value),
                _ => None,
            }
        };
        (0..insts.len()).map(find_value).collect()
    }

    /// Returns the address of the global that `value` always is. Unoptimized code copies it through stack slots.
    fn find_global(&self, pool: &Pool, mut value: Value) -> Option<Value> {
        for _ in 0..MAX_STEPS {
            value = strip_pointer_casts(pool, self.body.insts, value);
            let Some(load) = self.body.definition(value) else { return pool.as_global(value).map(|_| value) };
            let slot = load.args.first().filter(|_| matches!(load.op, Op::Load { .. }))?.as_inst()?;
            value = self.slot_values.get_or_init(|| self.find_slot_values())[slot]?;
        }
        None
    }

    /// Returns the address and the text of each literal that `format` may be.
    pub fn find_formats<'m>(&self, module: &'m Module, pool: &Pool, format: Value) -> Option<Vec<(Value, &'m [u8])>> {
        let (mut pending, mut literals) = (vec![format], Vec::new());
        for _ in 0..MAX_FORMATS {
            let Some(value) = pending.pop() else { return Some(literals) };
            match self.body.definition(value) {
                Some(inst) if inst.op == Op::Select => pending.extend(&inst.args[1..]),
                Some(inst) if inst.op == Op::Phi => pending.extend(inst.args.iter().step_by(2).take(MAX_FORMATS)),
                _ => literals.push(self.find_literal(module, pool, value)?),
            }
        }
        None
    }

    /// Returns the pointer that the stores before the call `index` of `vprintf` put at `offset` in its buffer, which is
    /// `buffer` in `b`.
    pub fn find_stored_string(&self, b: &Builder, index: usize, buffer: Value, offset: u64) -> Option<Value> {
        let old_value = find_stored_pointer(
            b.pool,
            &self.body.insts[..index],
            self.body.insts,
            self.body.insts[index].args[2],
            offset,
        )?;
        self.find_global(b.pool, old_value)
            .or_else(|| find_stored_pointer(b.pool, b.insts(), b.insts(), buffer, offset))
    }

    pub fn find_literal<'m>(&self, module: &'m Module, pool: &Pool, value: Value) -> Option<(Value, &'m [u8])> {
        let address = self.find_global(pool, value)?;
        Some((address, get_string_literal(module, pool.as_global(address)?)?))
    }
}

/// Returns the base and the constant offset of `address`.
fn split_address(pool: &Pool, insts: &[Inst], mut address: Value) -> (Value, u64) {
    let mut offset = 0u64;
    for _ in 0..MAX_STEPS {
        address = strip_pointer_casts(pool, insts, address);
        let Some(Inst { op: Op::Gep { source }, args, .. }) = address.as_inst().map(|index| insts[index]) else {
            break;
        };
        let Some(step) = constant_offset(pool, source, &args[1..]) else { break };
        (address, offset) = (args[0], offset.wrapping_add(step));
    }
    (address, offset)
}

/// Returns the pointer that the last stores of `preceding`, a prefix of `insts`, put at `offset` in `buffer`.
fn find_stored_pointer(pool: &Pool, preceding: &[Inst], insts: &[Inst], buffer: Value, offset: u64) -> Option<Value> {
    let (base, start) = split_address(pool, insts, buffer);
    let is_in_sequence = |inst: &&Inst| !inst.op.is_terminator() && !matches!(inst.op, Op::Call { .. });
    let is_match = |inst: &&Inst| {
        matches!(inst.op, Op::Store { .. })
            && split_address(pool, insts, inst.args[1]) == (base, start.wrapping_add(offset))
    };
    let store = preceding.iter().rev().take(MAX_SEARCHED_INSTS).take_while(is_in_sequence).find(is_match)?;
    Some(store.args[0]).filter(|value| value.type_in(insts, pool) == Ty::ptr(0))
}
