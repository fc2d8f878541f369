//! The single pass over a body: block structure, phis, terminators and dominance.

use super::{Checker, Indexed, PartOf};
use crate::analysis::Dominators;
use crate::{
    ArenaVec, BlockId, Body, CallSiteAttributes, Cfg, Constant, Error, Inst, Intrinsic, Op, ParamFlags, Result, Ty,
    Value, bail, error,
};
use bumpalo::Bump;

/// `is_rewritten` says that a pass built `body`, so that its parameters and result may have ABI types.
pub(super) fn check_body<'a>(
    checker: &Checker,
    body: &Body<'a>,
    arena: &'a Bump,
    is_rewritten: bool,
) -> Result<Cfg<'a>> {
    check_block_structure(body)?;
    let result = if is_rewritten {
        let returned = body.insts.iter().find(|inst| inst.op == Op::Ret).and_then(|inst| inst.args.first());
        returned.map_or(Ty::VOID, |&value| checker.type_of(value))
    } else {
        checker.check_parameters(body)?
    };
    let cfg = Cfg::new(body, arena);
    let mut verifier = BodyVerifier { checker, body, cfg, arena, result, is_rewritten, dominators: None, edges: None };
    body.block_ids().try_for_each(|block| verifier.check_block(block))?;
    checker.check_call_attributes(body)?;
    Ok(cfg)
}

/// Checks the preconditions of [`Cfg::new`].
fn check_block_structure(body: &Body) -> Result<()> {
    let mut covered_count = body.params;
    for block in body.block_ids() {
        let subject = Indexed("block", block.index());
        let Some([.., last]) = body.insts.get(body.range(block)) else {
            bail!(Invalid, "{subject}: expected a terminator, found no instructions");
        };
        covered_count += body.range(block).len();
        if !last.op.is_terminator() {
            return Err(
                error!(Invalid, "{subject}: expected a terminator, such as `br` or `ret`, at its end").at(last.origin)
            );
        }
        match last.successors().map(BlockId::index).find(|&index| index.wrapping_sub(1) >= body.blocks.len() - 1) {
            Some(0) => return Err(error!(Invalid, "the entry block cannot be the target of a branch").at(last.origin)),
            Some(index) => {
                return Err(
                    error!(Invalid, "branch target: {} does not exist", Indexed("block", index)).at(last.origin)
                );
            }
            None => {}
        }
    }
    if body.blocks.is_empty() || covered_count != body.insts.len() {
        bail!(Invalid, "expected blocks that cover {} instructions, found {covered_count}", body.insts.len());
    }
    Ok(())
}

struct BodyVerifier<'p, 'a> {
    checker: &'p Checker<'p>,
    body: &'p Body<'a>,
    cfg: Cfg<'a>,
    arena: &'a Bump,
    /// The function's result type.
    result: Ty,
    /// Whether a pass built the body.
    is_rewritten: bool,
    /// Computed at the first use of a value from neither the same block nor the entry block.
    dominators: Option<Dominators<'a>>,
    /// Computed at the first phi.
    edges: Option<PredecessorSet<'a>>,
}

impl BodyVerifier<'_, '_> {
    fn check_block(&mut self, block: BlockId) -> Result<()> {
        let (checker, insts, scope) = (self.checker, self.body.block(block), &self.checker.scope);
        let phi_count = insts.iter().take_while(|inst| matches!(inst.op, Op::Phi)).count();
        if phi_count > 0 {
            self.check_phis(block, &insts[..phi_count])?;
        }
        // The parameters, and the entry block if it follows them, dominate every other block.
        let (entry, param_count) = (self.body.range(BlockId::ENTRY), self.body.params);
        scope.dominating_count.set(if block != BlockId::ENTRY && entry.start == param_count {
            entry.end
        } else {
            param_count
        });
        scope.block_start.set(self.body.range(block).start);
        scope.earlier_count.set(phi_count);
        scope.needs_dominance_check.set(false);
        let [others @ .., terminator] = &insts[phi_count..] else { unreachable!("the block ends in a terminator") };
        for inst in others {
            if let Err(error) = checker.check_operation(&inst.op, inst.ty, inst.args) {
                self.handle_type_error(inst, error)?;
            }
            self.check_uses(block, inst)?;
            scope.earlier_count.update(|count| count + 1);
        }
        self.check_terminator(terminator).map_err(|error| error.at(terminator.origin))?;
        self.check_uses(block, terminator)
    }

    #[cold]
    fn handle_type_error(&self, inst: &Inst, error: Error) -> Result<()> {
        // Legalization gives calls their ABI types, and `powi` an exponent for each lane.
        if !(self.is_rewritten && matches!(inst.op, Op::Call { .. } | Op::Intrinsic { id: Intrinsic::Powi, .. })) {
            return Err(error.at(inst.origin));
        }
        self.checker.scope.needs_dominance_check.set(true);
        Ok(())
    }

    /// Checks that the operands of `inst`, whose types were just checked, dominate it.
    #[inline(always)]
    fn check_uses(&mut self, block: BlockId, inst: &Inst) -> Result<()> {
        let scope = &self.checker.scope;
        if scope.needs_dominance_check.get() {
            return self.check_dominance(block, inst).map_err(|error| error.at(inst.origin));
        }
        debug_assert!(inst.args.iter().filter_map(|arg| arg.as_inst()).all(|index| scope.contains(index)), "{inst:?}");
        Ok(())
    }

    #[inline(never)]
    fn check_dominance(&mut self, block: BlockId, inst: &Inst) -> Result<()> {
        let scope = &self.checker.scope;
        scope.needs_dominance_check.set(false);
        if matches!(inst.op, Op::Debug(_)) || !self.cfg.is_reachable(block) {
            return Ok(());
        }
        for (position, arg) in inst.args.iter().enumerate() {
            let Some(definition) = arg.as_inst().filter(|&index| !scope.contains(index)) else { continue };
            let is_in_block = self.body.range(block).contains(&definition);
            if is_in_block || !self.dominates_block_end(definition, block) {
                let subject = match inst.op {
                    Op::Call { .. } if position > 0 => Indexed("argument", position - 1),
                    _ => Indexed("operand", position),
                };
                let cause = if is_in_block {
                    "is used before it is defined"
                } else {
                    "is not defined on every path to this use"
                };
                bail!(Invalid, "{subject} {cause}: a definition must dominate its uses");
            }
        }
        Ok(())
    }

    /// Whether the instruction at `defined` dominates the end of the reachable `block`.
    fn dominates_block_end(&mut self, defined: usize, block: BlockId) -> bool {
        defined < self.body.params
            || self.body.range(block).contains(&defined)
            || self
                .dominators
                .get_or_insert_with(|| Dominators::new(self.body, &self.cfg, self.arena))
                .dominates(defined, block)
    }

    #[inline(never)]
    fn check_phis(&mut self, block: BlockId, phis: &[Inst]) -> Result<()> {
        if block == BlockId::ENTRY {
            return Err(error!(Invalid, "the entry block cannot have a phi").at(phis[0].origin));
        }
        let mut edges = self.edges.take().unwrap_or_else(|| PredecessorSet::new(self.body, &self.cfg, self.arena));
        let predecessor_count = edges.mark_predecessors(block, &self.cfg);
        for phi in phis {
            self.check_phi(phi, block, predecessor_count, &mut edges).map_err(|error| error.at(phi.origin))?;
        }
        self.edges = Some(edges);
        Ok(())
    }

    fn check_phi(
        &mut self,
        phi: &Inst,
        block: BlockId,
        predecessor_count: usize,
        edges: &mut PredecessorSet,
    ) -> Result<()> {
        self.checker.check_first_class("result", phi.ty)?;
        edges.phi += 1;
        let mut listed_count = 0;
        for (index, pair) in phi.args.chunks(2).enumerate() {
            let (subject, value, from) =
                (Indexed("entry", index), pair[0], pair.get(1).and_then(|from| from.as_block()));
            self.checker.check_type(PartOf(subject, "phi"), self.checker.type_of(value), phi.ty)?;
            let is_predecessor = |from: &BlockId| edges.marks.get(from.index()).is_some_and(|it| it.target == block);
            let Some(from) = from.filter(is_predecessor) else {
                bail!(Invalid, "{subject} of phi: the incoming block is not a predecessor");
            };
            let mark = &mut edges.marks[from.index()];
            if mark.phi != edges.phi {
                (mark.phi, mark.value) = (edges.phi, value);
                listed_count += 1;
            } else if self.checker.are_distinct(mark.value, value) {
                bail!(Invalid, "{subject} of phi: conflicts with an earlier entry for the same predecessor");
            }
            if value
                .as_inst()
                .is_some_and(|defined| self.cfg.is_reachable(from) && !self.dominates_block_end(defined, from))
            {
                bail!(Invalid, "{subject} of phi: the value does not dominate the end of the incoming block");
            }
        }
        if listed_count != predecessor_count {
            bail!(Invalid, "phi: expected entries for {predecessor_count} predecessors, found {listed_count}");
        }
        Ok(())
    }

    fn check_terminator(&self, inst: &Inst) -> Result<()> {
        let checker = &self.checker;
        let check_target = |value: Value| checker.check_type("branch target", checker.type_of(value), Ty::LABEL);
        checker.check_type("result", inst.ty, Ty::VOID)?;
        match (inst.op, inst.args) {
            (Op::Br, &[block]) => check_target(block),
            (Op::CondBr, &[condition, if_true, if_false]) => {
                checker.check_type("condition", checker.type_of(condition), Ty::I1)?;
                check_target(if_true).and_then(|()| check_target(if_false))
            }
            (Op::Switch, &[value, _, ref cases @ ..]) if cases.len() % 2 == 0 => {
                inst.args.as_chunks().0.iter().try_for_each(|&[_, block]| check_target(block))?;
                self.check_switch_cases(checker.check_integer("switch condition", value)?, inst)
            }
            (Op::Ret, []) if self.result == Ty::VOID => Ok(()),
            (Op::Ret, []) => {
                bail!(Invalid, "returned value: expected {}, found void", checker.display_type(self.result))
            }
            (Op::Ret, [_]) if self.result == Ty::VOID => {
                bail!(Invalid, "returned value: expected none, because the function returns void")
            }
            (Op::Ret, &[value]) => checker.check_type("returned value", checker.type_of(value), self.result),
            (Op::Unreachable, []) => Ok(()),
            _ => bail!(Invalid, "invalid operand count {} for this terminator", inst.args.len()),
        }
    }

    #[inline(never)]
    fn check_switch_cases(&self, ty: Ty, switch: &Inst) -> Result<()> {
        let mut cases = ArenaVec::with_capacity_in(switch.args.len() / 2, self.arena);
        for (index, (value, _)) in switch.pairs().enumerate() {
            self.checker.check_type(Indexed("case", index), self.checker.type_of(value), ty)?;
            cases.push(match self.checker.pool.constant(value) {
                Some(Constant::Bits(bits)) => ((bits, &[][..]), index),
                Some(Constant::Wide(words)) => ((0, words), index),
                _ => bail!(Invalid, "{} of switch: expected a constant integer", Indexed("case", index)),
            });
        }
        cases.sort_unstable();
        if let Some([first, second]) = cases.array_windows().find(|[first, second]| first.0 == second.0) {
            bail!(Invalid, "{} of switch is a duplicate of {}", Indexed("case", second.1), Indexed("case", first.1));
        }
        Ok(())
    }
}

/// The predecessors of one block at a time, the unreachable ones included.
struct PredecessorSet<'a> {
    /// Indexed by block.
    marks: &'a mut [PredecessorMark],
    /// The target and source of each edge that leaves an unreachable block, sorted.
    unreachable: ArenaVec<'a, (BlockId, BlockId)>,
    /// The number of phis so far.
    phi: u32,
}

#[derive(Clone, Copy)]
struct PredecessorMark {
    /// The last block with phis that this one branches to.
    target: BlockId,
    /// The last phi that listed this block, and its value.
    phi: u32,
    value: Value,
}

impl<'a> PredecessorSet<'a> {
    fn new(body: &Body, cfg: &Cfg, arena: &'a Bump) -> Self {
        let sources = body.block_ids().filter(|&block| !cfg.is_reachable(block));
        let edges = sources.flat_map(|block| body.terminator(block).successors().map(move |target| (target, block)));
        let mut unreachable = ArenaVec::from_iter_in(edges, arena);
        unreachable.sort_unstable();
        unreachable.dedup();
        let unmarked = PredecessorMark { target: BlockId::ENTRY, phi: 0, value: Value::literal(0) };
        Self { marks: arena.alloc_slice_fill_copy(body.blocks.len(), unmarked), unreachable, phi: 0 }
    }

    /// Marks the predecessors of a block, and counts them.
    fn mark_predecessors(&mut self, block: BlockId, cfg: &Cfg) -> usize {
        let first = self.unreachable.partition_point(|edge| edge.0 < block);
        let unreachable = self.unreachable[first..].iter().take_while(|edge| edge.0 == block).map(|edge| &edge.1);
        let mut count = 0;
        for source in cfg.predecessors(block).iter().chain(unreachable) {
            self.marks[source.index()].target = block;
            count += 1;
        }
        count
    }
}

impl Checker<'_> {
    /// Checks the parameters against the function's type, and gives its result.
    fn check_parameters(&self, body: &Body) -> Result<Ty> {
        let (result, params, _) = self.check_signature("function", self.module.global(body.function).value_type)?;
        if !body.insts.iter().take(body.params).map(|param| param.ty).eq(params.iter().copied()) {
            bail!(
                Invalid,
                "parameter types of the body do not match {}",
                self.display_type(self.module.global(body.function).value_type)
            );
        }
        Ok(result)
    }

    fn check_call_attributes(&self, body: &Body) -> Result<()> {
        for &CallSiteAttributes { origin, argument, attributes } in body.metadata.call_attributes {
            let Some(index) = argument.filter(|_| attributes.flags.contains(ParamFlags::BY_VAL)) else { continue };
            let pointee = attributes.pointee.unwrap_or(Ty::VOID);
            // In a body that a pass rewrote, an origin is no longer an index.
            let call =
                body.insts.get(origin as usize).filter(|it| it.origin == origin && matches!(it.op, Op::Call { .. }));
            if let Some(&argument) = call.and_then(|call| call.args.get(index as usize + 1)) {
                let subject = Indexed("argument", index as usize);
                self.check_by_value(subject, self.type_of(argument), pointee).map_err(|error| error.at(origin))?;
            }
        }
        Ok(())
    }

    /// Whether two values of one type certainly differ. Constants are not interned and have several spellings, so those
    /// with members or operands are assumed equal: whichever is used, the result is well formed.
    fn are_distinct(&self, first: Value, second: Value) -> bool {
        let is_simple = |constant| matches!(constant, Constant::Bits(_) | Constant::Wide(_) | Constant::Global(_));
        match (self.pool.constant(first), self.pool.constant(second)) {
            (Some(first), Some(second)) => is_simple(first) && is_simple(second) && first != second,
            _ => first != second,
        }
    }
}
