//! Finds the code of a kernel that only some work-items of a group may execute.
//!
//! A value is *divergent* if it may differ between the work-items, and a block is if it is control dependent on a
//! divergent branch. The analysis errs toward divergence. It assumes no data race, so a plain load from a uniform
//! address is uniform.

use crate::PassContext;
use crate::builtins::{DirectCall, resolve_variable};
use bumpalo::Bump;
use spirant_grammar::spirv::BuiltIn;
use spirant_ir::analysis::{PostDominators, Uses};
use spirant_ir::{BlockId, Body, CastOp, Cfg, Constant, Flags, Inst, Intrinsic, Op, ParamFlags, Pool, SpirvOp, Value};
use spirant_link::Symbol;

/// The builtin variables that have one value in a work-group.
const UNIFORM_VARIABLES: [BuiltIn; 8] = [
    BuiltIn::WorkgroupId,
    BuiltIn::WorkgroupSize,
    BuiltIn::EnqueuedWorkgroupSize,
    BuiltIn::NumWorkgroups,
    BuiltIn::NumSubgroups,
    BuiltIn::GlobalSize,
    BuiltIn::GlobalOffset,
    BuiltIn::WorkDim,
];

/// Whether a divergent block has an instruction that satisfies `is_selected`.
pub(super) fn has_divergent_instruction<'a>(
    body: &Body<'a>,
    is_selected: impl Fn(&Inst) -> bool,
    pool: &Pool,
    arena: &'a Bump,
    context: &PassContext,
) -> bool {
    let body = &replace_unreachable_with_loops(body, arena);
    let cfg = Cfg::new(body, arena);
    let (uses, post_dominators) = (Uses::new(body, &cfg, arena), PostDominators::new(body, &cfg, arena));
    let sources = Sources { body, uses: &uses, pool, context };
    let containing_blocks = arena.alloc_slice_fill_copy(body.insts.len(), BlockId::ENTRY);
    cfg.order.iter().for_each(|&block| containing_blocks[body.range(block)].fill(block));
    let indices = (0..body.params).chain(cfg.order.iter().flat_map(|&block| body.range(block)));
    let mut pending: Vec<_> = indices.filter(|&index| sources.is_divergent(index)).collect();
    let is_divergent = arena.alloc_slice_fill_copy(body.insts.len(), false);
    let mut blocks = DivergentBlocks {
        post_dominators,
        links: arena.alloc_slice_fill_with(body.blocks.len(), |index| Some(BlockId::new(index))),
    };
    let has_divergent_phis = arena.alloc_slice_fill_copy(body.blocks.len(), false);
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut is_divergent[index], true) {
            continue;
        }
        pending.extend(uses.get(index).iter().map(|it| it.user as usize));
        let (inst, block) = (&body.insts[index], containing_blocks[index]);
        let has_exit = |block: &BlockId| post_dominators.post_dominates(*block, *block);
        if !inst.op.is_terminator() || inst.successors().filter(has_exit).count() < 2 {
            continue;
        }
        let join = post_dominators.immediate_post_dominator(block);
        let mut joins = Vec::from_iter(join);
        for successor in inst.successors().filter(has_exit) {
            while let Some(dependent) = blocks.mark_next(successor, block) {
                if body.block(dependent).iter().any(&is_selected) {
                    return true;
                }
                pending.push(body.range(dependent).end - 1);
                joins.push(dependent);
            }
        }
        // Work-items arrive by different edges, or leave a loop in different iterations.
        for join in joins.into_iter().filter(|it| !std::mem::replace(&mut has_divergent_phis[it.index()], true)) {
            pending.extend(body.range(join).take_while(|&index| body.insts[index].op == Op::Phi));
        }
    }
    false
}

/// No work-item executes `unreachable`, so it must not count as an exit. The result is only for analyses.
fn replace_unreachable_with_loops<'a>(body: &Body<'a>, arena: &'a Bump) -> Body<'a> {
    let insts = arena.alloc_slice_copy(body.insts);
    for block in body.block_ids().filter(|&block| body.terminator(block).op == Op::Unreachable) {
        let terminator = &mut insts[body.range(block).end - 1];
        (terminator.op, terminator.args) = (Op::Br, arena.alloc([Value::from(block)]));
    }
    Body { insts, ..*body }
}

/// The divergent blocks, as a disjoint-set forest over the post-dominator tree, so that each is visited once.
struct DivergentBlocks<'a> {
    post_dominators: PostDominators<'a>,
    /// By block: itself if it is unmarked, else a post-dominator below which all are marked.
    links: &'a mut [Option<BlockId>],
}

impl DivergentBlocks<'_> {
    /// Marks and returns the first unmarked block that is control dependent on the edge from `source` to `target`.
    fn mark_next(&mut self, target: BlockId, source: BlockId) -> Option<BlockId> {
        let mut root = Some(target);
        while let Some(block) = root.filter(|block| self.links[block.index()] != root) {
            root = self.links[block.index()];
        }
        let mut current = Some(target);
        while let Some(block) = current.filter(|_| current != root) {
            current = std::mem::replace(&mut self.links[block.index()], root);
        }
        let block = root.filter(|&block| block == source || !self.post_dominators.post_dominates(block, source))?;
        self.links[block.index()] = self.post_dominators.immediate_post_dominator(block);
        Some(block)
    }
}

/// Recognizes the values that are divergent even if their operands are uniform.
struct Sources<'s> {
    body: &'s Body<'s>,
    uses: &'s Uses<'s>,
    pool: &'s Pool<'s>,
    context: &'s PassContext<'s>,
}

impl Sources<'_> {
    fn is_divergent(&self, index: usize) -> bool {
        let inst = &self.body.insts[index];
        let is_divergent_variable = |variable| !UNIFORM_VARIABLES.iter().any(|&it| it as u32 == variable);
        match inst.op {
            Op::Param => {
                let attributes = self.context.module().attributes_of(self.body.function).param(index);
                attributes.flags.intersects(ParamFlags::BY_VAL | ParamFlags::BY_REF) && self.may_be_written(index)
            }
            Op::LoadBuiltin(variable) => is_divergent_variable(variable.into()),
            Op::Call { .. } => {
                let callee = self.context.get_direct_callee(self.body, self.pool, inst);
                match callee.and_then(|callee| self.context.builtins.get_direct_call(callee)) {
                    Some(DirectCall::VariableLane(variable)) => is_divergent_variable(variable),
                    Some(DirectCall::Instruction { op: SpirvOp::OpenCl(_), .. }) => false,
                    _ => true,
                }
            }
            Op::Load { atomic: None, .. } if !inst.flags.contains(Flags::VOLATILE) => self.has_builtin_address(inst),
            Op::Spirv(SpirvOp::OpenCl(_)) => false,
            // An `alloca` is one object for each work-item, which makes every load from private memory divergent.
            Op::Alloca { .. } | Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Spirv(_) => true,
            _ => self.has_builtin_address(inst),
        }
    }

    /// Whether `inst` computes or uses an address in a builtin variable such as `__spirv_BuiltInGlobalInvocationId`.
    fn has_builtin_address(&self, inst: &Inst) -> bool {
        let symbol = match inst.op {
            Op::SymbolAddress(symbol) => Some(Symbol(symbol.0)),
            _ => inst.args.first().and_then(|&address| self.find_base_global(address)),
        };
        let is_global = |symbol: &_| self.context.global(*symbol).is_some();
        symbol.filter(is_global).is_some_and(|symbol| resolve_variable(self.context.name(symbol)).is_some())
    }

    fn find_base_global(&self, mut address: Value) -> Option<Symbol> {
        while let Some(Constant::Expr { args, .. }) = self.pool.constant(address) {
            address = args[0];
        }
        self.pool.as_global(address).map(|global| self.context.unit.symbol(global))
    }

    /// Whether the pointer `index` has any use other than loads and the address computations for them.
    fn may_be_written(&self, index: usize) -> bool {
        let mut pending = vec![index];
        while let Some(pointer) = pending.pop() {
            for usage in self.uses.get(pointer) {
                match (self.body.insts[usage.user as usize].op, usage.operand) {
                    (Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast), 0) => pending.push(usage.user as usize),
                    (Op::Load { .. } | Op::Debug(_), _) | (Op::Intrinsic { id: Intrinsic::Memcpy, .. }, 1) => {}
                    _ => return true,
                }
            }
        }
        false
    }
}
