//! Promotes variables to SSA values, with phis at the iterated dominance frontiers of their stores.
//!
//! SSA form can be quadratic in the size of a function, so placing phis has a budget that is linear in that size. A
//! variable that exceeds it remains an `alloca` of a scalar or vector, which drivers promote.

use bumpalo::Bump;
use spirant_ir::analysis::Dominators;
use spirant_ir::edit::Editor;
use spirant_ir::{ArenaVec, BlockId, Body, Cfg, Constant, DebugRecord, Op, Pool, Result, Ty, Value};

/// The entries of frontiers and of phis that each instruction adds to the budget.
const BUDGET_PER_INSTRUCTION: usize = 4;
/// The budget of an empty function.
const BASE_BUDGET: usize = 4096;

/// An `alloca` that is only loaded and stored as a whole.
#[derive(Clone, Copy)]
struct Variable {
    alloca: usize,
    ty: Ty,
    /// The value before the first store.
    initial: Value,
    /// Whether a load may read a store of another block.
    is_live_across_blocks: bool,
    is_promoted: bool,
}

/// A multimap from dense indices, as a sorted list.
struct SortedPairs<'a, T>(ArenaVec<'a, (usize, T)>);

impl<'a, T: Copy> SortedPairs<'a, T> {
    fn new(mut pairs: ArenaVec<'a, (usize, T)>) -> Self {
        pairs.sort_by_key(|pair| pair.0);
        Self(pairs)
    }

    fn iter_values(&self, key: usize) -> impl Iterator<Item = T> {
        let pairs = &self.0[self.0.partition_point(|pair| pair.0 < key)..];
        pairs.iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
    }
}

struct Promotion<'a, 'b> {
    body: &'b Body<'a>,
    cfg: &'b Cfg<'a>,
    dominators: Dominators<'a>,
    arena: &'a Bump,
    variables: &'a mut [Variable],
    /// By instruction: the index of the variable that it allocates.
    variable_indices: &'a [Option<usize>],
    budget: usize,
}

/// Promotes the `allocas` of a body whose unreachable blocks are empty. Returns the new body, which may have dead phis,
/// and whether a promoted variable holds pointers.
pub(super) fn promote_variables<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    allocas: &[usize],
    pool: &mut Pool,
    arena: &'a Bump,
) -> Result<(Body<'a>, bool)> {
    let variable_indices = arena.alloc_slice_fill_copy(body.insts.len(), None);
    let variables = arena.alloc_slice_fill_iter(allocas.iter().enumerate().map(|(index, &alloca)| {
        let Op::Alloca { allocated: ty, .. } = body.insts[alloca].op else { unreachable!("a variable is an alloca") };
        variable_indices[alloca] = Some(index);
        // An undefined slice would spread to the others that a wider read combines it with.
        let initial = pool.add(ty, if ty.is_primitive() { Constant::Zero } else { Constant::Undef });
        Variable { alloca, ty, initial, is_live_across_blocks: false, is_promoted: true }
    }));
    let budget = BASE_BUDGET
        + BUDGET_PER_INSTRUCTION * body.insts.iter().filter(|inst| !matches!(inst.op, Op::Debug(_))).count();
    let dominators = Dominators::new(body, cfg, arena);
    let mut promotion = Promotion { body, cfg, dominators, arena, variables, variable_indices, budget };
    let phis = promotion.place_phis();
    let mut editor = Editor::new(body, pool, arena);
    promotion.rename_variables(&mut editor, &phis)?;
    Ok((editor.finish(), promotion.variables.iter().any(|variable| variable.is_promoted && variable.ty.is_ptr())))
}

impl<'a> Promotion<'a, '_> {
    /// The variable that the instruction `index` loads or stores.
    fn get_accessed_variable(&self, index: usize) -> Option<usize> {
        match (self.body.insts[index].op, self.body.insts[index].args) {
            (Op::Load { .. }, [pointer]) | (Op::Store { .. }, [_, pointer]) => {
                self.variable_indices[pointer.as_inst()?]
            }
            _ => None,
        }
    }

    /// The promoted variable that the instruction `index` is a `#dbg_declare` of.
    fn get_declared_variable(&self, index: usize) -> Option<usize> {
        let inst = &self.body.insts[index];
        let (Op::Debug(DebugRecord::Declare), [_, _, pointer]) = (inst.op, inst.args) else { return None };
        self.variable_indices[pointer.as_inst()?].filter(|&variable| self.variables[variable].is_promoted)
    }

    /// Inserts a `#dbg_value` before the instruction `anchor`, for the source variable of the record `declaration`.
    fn insert_value_record(&self, editor: &mut Editor, anchor: usize, declaration: usize, value: Option<Value>) {
        let declaration = &self.body.insts[declaration];
        let operands = ArenaVec::from_iter_in(declaration.args[..2].iter().copied().chain(value), self.arena);
        editor.insert_before(Value::inst(anchor), |b| {
            b.origin = declaration.origin;
            b.inst(Op::Debug(DebugRecord::Value), Ty::VOID, &operands);
        });
    }

    fn spend_budget(&mut self, amount: usize) -> Option<()> {
        let remaining = self.budget.checked_sub(amount);
        self.budget = remaining.unwrap_or(0);
        remaining.map(drop)
    }

    /// Returns the blocks that store each variable, and sets `is_live_across_blocks`.
    fn collect_stores(&mut self) -> SortedPairs<'a, BlockId> {
        let (mut stores, last_blocks) = (ArenaVec::new_in(self.arena), &mut vec![None; self.variables.len()]);
        for &block in self.cfg.order {
            for index in self.body.range(block) {
                let Some(variable) = self.get_accessed_variable(index) else { continue };
                if matches!(self.body.insts[index].op, Op::Load { .. }) {
                    self.variables[variable].is_live_across_blocks |= last_blocks[variable] != Some(block);
                } else if last_blocks[variable].replace(block) != Some(block) {
                    stores.push((variable, block));
                }
            }
        }
        SortedPairs::new(stores)
    }

    /// Returns the dominance frontier of each block, unless they exceed the budget.
    fn compute_frontiers(&mut self) -> Option<SortedPairs<'a, BlockId>> {
        let (mut frontiers, last_joins) = (ArenaVec::new_in(self.arena), &mut vec![None; self.body.blocks.len()]);
        for &join in self.cfg.order {
            let dominator = self.dominators.immediate_dominator(join);
            for &(mut block) in self.cfg.predecessors(join) {
                while Some(block) != dominator && last_joins[block.index()].replace(join) != Some(join) {
                    self.spend_budget(1)?;
                    frontiers.push((block.index(), join));
                    block = self.dominators.immediate_dominator(block)?;
                }
            }
        }
        Some(SortedPairs::new(frontiers))
    }

    /// Returns the variables that need a phi in each block, and clears `is_promoted` for those over the budget.
    fn place_phis(&mut self) -> SortedPairs<'a, usize> {
        let (stores, frontiers) = (self.collect_stores(), self.compute_frontiers());
        let (mut phis, mut pending) = (ArenaVec::new_in(self.arena), Vec::new());
        let last_variables = &mut vec![None; self.body.blocks.len()];
        for variable in 0..self.variables.len() {
            let Variable { alloca, is_live_across_blocks: true, .. } = self.variables[variable] else { continue };
            // Each execution of the alloca discards the value, so no block outside its scope needs a phi.
            let (scope, phi_count) = (self.dominators.containing_block(alloca), phis.len());
            pending.clear();
            pending.extend(stores.iter_values(variable).filter(|&block| block != scope));
            let mut visit_frontiers = || {
                while let Some(block) = pending.pop() {
                    for join in frontiers.as_ref()?.iter_values(block.index()) {
                        self.spend_budget(1)?;
                        if join != scope
                            && self.dominators.block_dominates(scope, join)
                            && last_variables[join.index()].replace(variable) != Some(variable)
                        {
                            self.spend_budget(self.cfg.predecessors(join).len())?;
                            phis.push((join.index(), variable));
                            pending.push(join);
                        }
                    }
                }
                Some(())
            };
            if visit_frontiers().is_none() {
                phis.truncate(phi_count);
                self.variables[variable].is_promoted = false;
            }
        }
        SortedPairs::new(phis)
    }

    /// Walks the dominator tree, and replaces each load with the value that reaches it.
    fn rename_variables(&self, editor: &mut Editor, phi_variables: &SortedPairs<usize>) -> Result<()> {
        let (body, arena) = (self.body, self.arena);
        let create_phi = |(index, &(block, variable)): (usize, &(usize, usize))| {
            let (block, ty) = (BlockId::new(block), self.variables[variable].ty);
            let phi = editor.prepend_to_block(block, body.block(block)[0].origin, |b| b.inst(Op::Phi, ty, &[]));
            (block.index(), (variable, phi, index))
        };
        let phis = SortedPairs(ArenaVec::from_iter_in(phi_variables.0.iter().enumerate().map(create_phi), arena));
        let phi_operands = arena.alloc_slice_fill_with(phis.0.len(), |_| ArenaVec::new_in(arena));
        let get_parent = |&block: &BlockId| Some((self.dominators.immediate_dominator(block)?.index(), block));
        let children = SortedPairs::new(ArenaVec::from_iter_in(self.cfg.order.iter().filter_map(get_parent), arena));
        let pair_declaration = |index| Some((self.get_declared_variable(index)?, index));
        let declarations =
            SortedPairs::new(ArenaVec::from_iter_in((0..body.insts.len()).filter_map(pair_declaration), arena));

        let values = arena.alloc_slice_fill_iter(self.variables.iter().map(|variable| variable.initial));
        let is_stored = arena.alloc_slice_fill_copy(self.variables.len(), false);
        let last_sources = arena.alloc_slice_fill_copy(body.blocks.len(), None);
        // Each entry of `stack` has the length of `undo_log` at the end of its immediate dominator.
        let (mut stack, mut undo_log) = (vec![(BlockId::ENTRY, 0)], Vec::new());
        while let Some((block, log_length)) = stack.pop() {
            undo_log.drain(log_length..).rev().for_each(|(variable, value)| values[variable] = value);
            let range = body.range(block);
            let phis_end = range.start + body.block(block).iter().take_while(|inst| inst.op == Op::Phi).count();
            for (variable, phi, _) in phis.iter_values(block.index()) {
                undo_log.push((variable, std::mem::replace(&mut values[variable], phi)));
                let is_in_scope = |it: &usize| !range.contains(it) && self.dominators.dominates(*it, block);
                for declaration in declarations.iter_values(variable).filter(is_in_scope) {
                    self.insert_value_record(editor, phis_end, declaration, Some(phi));
                }
            }
            for index in range.clone() {
                if let Some(variable) = self.get_declared_variable(index) {
                    let value = is_stored[variable].then_some(values[variable]);
                    self.insert_value_record(editor, index, index, value);
                    editor.remove_instruction(Value::inst(index));
                    continue;
                }
                let variable = self.variable_indices[index].or_else(|| self.get_accessed_variable(index));
                let Some(variable) = variable.filter(|&it| self.variables[it].is_promoted) else { continue };
                match body.insts[index].op {
                    Op::Load { .. } => editor.replace_instruction(Value::inst(index), values[variable]),
                    Op::Store { .. } => {
                        undo_log.push((variable, std::mem::replace(&mut values[variable], body.insts[index].args[0])));
                        is_stored[variable] = true;
                        // A later declaration in the block gives the value itself.
                        for it in declarations.iter_values(variable).filter(|it| !(index..range.end).contains(it)) {
                            self.insert_value_record(editor, index, it, Some(values[variable]));
                        }
                        editor.remove_instruction(Value::inst(index));
                    }
                    _ => editor.remove_instruction(Value::inst(index)),
                }
            }
            for target in body.terminator(block).successors() {
                if last_sources[target.index()].replace(block) != Some(block) {
                    for (variable, _, index) in phis.iter_values(target.index()) {
                        phi_operands[index].extend([values[variable], block.into()]);
                    }
                }
            }
            stack.extend(children.iter_values(block.index()).map(|child| (child, undo_log.len())));
            editor.check_budget()?;
        }
        phis.0.iter().for_each(|&(_, (_, phi, index))| editor.set_operands(phi, &phi_operands[index]));
        Ok(())
    }
}
