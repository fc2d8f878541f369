//! Decides for the whole program which functions are inlined, so that the output stays linear in the input.

use crate::PassContext;
use hashbrown::HashMap;
use spirant_ir::{Body, FunctionFlags, Pool, TypeFlags, limits};
use spirant_link::{Program, Summaries, Symbol};

/// Each instruction of the input allows this many copies of instructions, for its own function or for later ones.
const BUDGET_PER_INSTRUCTION: u64 = 16;
/// A function without pointers in its signature may take only this fraction of the remaining budget.
const OPTIONAL_BUDGET_DIVISOR: u64 = 8;
/// The origins of inlined instructions start above those of any body.
pub(super) const FIRST_INLINED_ORIGIN: u32 = limits::INSTRUCTIONS.max as u32 + 1;

/// What the plan needs to know of one body.
pub(crate) struct CallSummary {
    instruction_count: u32,
    has_pointers: bool,
    /// Whether the source asks for `noinline`. Unoptimized code has that attribute on every function, with `optnone`.
    is_no_inline: bool,
    /// The callee of each direct call.
    callees: Vec<Symbol>,
}

impl CallSummary {
    /// Summarizes a body that was read without debug records.
    pub fn new(body: &Body, pool: &Pool, context: &PassContext) -> Self {
        let signature = pool.signature(context.module().global(body.function).value_type);
        let mut types = signature.into_iter().flat_map(|(result, params, _)| params.iter().copied().chain([result]));
        let callees = body.insts.iter().filter_map(|inst| context.get_direct_callee(body, pool, inst));
        let flags = context.module().attributes_of(body.function).flags;
        let is_required = context.builtin_users.requires_inlining(context.symbol);
        Self {
            is_no_inline: flags.contains(FunctionFlags::NO_INLINE)
                && !flags.contains(FunctionFlags::OPT_NONE)
                && !is_required,
            instruction_count: body.insts.len() as u32,
            has_pointers: is_required || types.any(|ty| pool.type_flags(ty).contains(TypeFlags::POINTER)),
            callees: callees.filter(|&callee| context.is_definition(callee)).collect(),
        }
    }
}

/// The origins of one inlined function: for each copy, one for each instruction that is no debug record.
#[derive(Clone, Copy)]
pub(super) struct OriginRange {
    start: u32,
    instruction_count: u32,
    copy_count: u32,
}

impl OriginRange {
    /// The first origin of the copy with this index in one caller.
    pub fn get_first_origin(self, copy_index: u32) -> u32 {
        self.start + copy_index % self.copy_count * self.instruction_count
    }
}

/// The functions that are inlined at every direct call.
///
/// The origin of an inlined instruction identifies its function, the copy of that, and its index there.
#[derive(Default)]
pub struct InlinePlan {
    origins: HashMap<Symbol, OriginRange>,
    /// The same entries, sorted by origin.
    functions: Vec<(Symbol, OriginRange)>,
}

impl InlinePlan {
    /// Visits callers before callees, because the number of copies of a function depends on those of its callers. The
    /// order of `functions` breaks ties. A function on a cycle, or below one, is never visited.
    pub(crate) fn new(program: &Program, summaries: &Summaries, functions: &[(Symbol, CallSummary)]) -> Self {
        let indices: HashMap<_, _> = functions.iter().enumerate().map(|(index, entry)| (entry.0, index)).collect();
        let iter_callees = |index: usize| functions[index].1.callees.iter().filter_map(|it| indices.get(it).copied());
        let mut pending_call_counts = vec![0u32; functions.len()];
        (0..functions.len()).flat_map(iter_callees).for_each(|callee| pending_call_counts[callee] += 1);
        let mut order: Vec<_> = (0..functions.len()).filter(|&index| pending_call_counts[index] == 0).collect();
        // The number of calls of each function in the output, if it is not inlined.
        let mut call_counts = vec![0u64; functions.len()];
        let (mut plan, mut budget, mut next_origin, mut position) = (Self::default(), 0, FIRST_INLINED_ORIGIN, 0);
        while let Some(&index) = order.get(position) {
            let (symbol, CallSummary { instruction_count, has_pointers, is_no_inline, .. }) = functions[index];
            let is_emitted = program.is_kernel(symbol) || summaries.get_address_index(symbol).is_some();
            let mut copy_count = (call_counts[index] + u64::from(is_emitted)).max(1);
            let cost = (copy_count - 1).saturating_mul(instruction_count.into());
            budget += BUDGET_PER_INSTRUCTION * u64::from(instruction_count);
            let available = if has_pointers { budget } else { budget / OPTIONAL_BUDGET_DIVISOR };
            let end = u32::try_from(cost.saturating_add(u64::from(next_origin) + u64::from(instruction_count)));
            match end.ok().filter(|_| call_counts[index] > 0 && cost <= available && !is_no_inline) {
                Some(end) => {
                    let start = std::mem::replace(&mut next_origin, end);
                    let origins = OriginRange { start, instruction_count, copy_count: copy_count as u32 };
                    plan.functions.push((symbol, origins));
                    budget -= cost;
                }
                None => copy_count = 1,
            }
            for callee in iter_callees(index) {
                call_counts[callee] += copy_count;
                pending_call_counts[callee] -= 1;
                order.extend((pending_call_counts[callee] == 0).then_some(callee));
            }
            position += 1;
        }
        plan.origins = plan.functions.iter().copied().collect();
        plan
    }

    /// The functions that are inlined, all of which are reachable.
    pub fn iter_functions(&self) -> impl Iterator<Item = Symbol> {
        self.functions.iter().map(|entry| entry.0)
    }

    /// The origins of `function`, if that is inlined.
    pub(super) fn get_origins(&self, function: Symbol) -> Option<OriginRange> {
        self.origins.get(&function).copied()
    }

    /// The function of an inlined instruction, and its origin in that body as read without debug records.
    pub fn resolve_origin(&self, origin: u32) -> Option<(Symbol, u32)> {
        let &(symbol, range) = self.functions[..self.functions.partition_point(|it| it.1.start <= origin)].last()?;
        Some((symbol, (origin - range.start) % range.instruction_count))
    }
}
