//! Blocks, branches and phis. Blocks are emitted in reverse post-order, unreachable ones are dropped, and duplicate edges
//! are merged.

use crate::context::EmitContext;
use crate::select::constants::pointers::Pointer;
use crate::select::function::FunctionSelector;
use crate::select::function::loops::LoopHint;
use crate::select::function::spirv_ops::is_abort;
use crate::select::function::trace::Tracer;
use spirant_emit::spirv::{LoopControl, Op, SelectionControl};
use spirant_emit::{Id, Mark, Section};
use spirant_ir::{ArenaVec, AttachmentKind, BlockId, Cfg, Inst, Op as IrOp, Result, Value};

/// One value that reaches a phi.
#[derive(Clone, Copy)]
struct Edge {
    phi: usize,
    value: Value,
    from: BlockId,
    /// For a pointer, the value cast to the phi's type at the end of `from`.
    cast: Option<Id>,
    /// For a pointer, the previous pointer edge that leaves `from`.
    previous: Option<u32>,
}

#[derive(Clone, Copy)]
struct BlockState {
    label: Id,
    /// The position of its phis, which are emitted last, when every value has its id.
    phis: Mark,
    last_pointer_edge: Option<u32>,
    /// The last phi that has an edge from this block.
    last_phi: Option<usize>,
}

pub struct ControlFlow<'s> {
    blocks: &'s mut [BlockState],
    /// The edges of one phi are adjacent.
    edges: ArenaVec<'s, Edge>,
    /// Each phi's block and the end of its edges.
    phis: ArenaVec<'s, (BlockId, usize)>,
    loops: &'s [Option<LoopHint>],
}

impl ControlFlow<'_> {
    fn get_label(&self, block: Value) -> Id {
        self.blocks[block.index()].label
    }
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// Gives every block a label and every phi an id.
    pub fn assign_labels_and_phi_ids(&mut self, cfg: &Cfg) -> Result<ControlFlow<'s>> {
        let (body, arena, phis) = (self.body, self.arena, self.out.mark());
        let state = |_| {
            let label = self.out.id();
            BlockState { label, phis, last_pointer_edge: None, last_phi: None }
        };
        let blocks = arena.alloc_slice_fill_with(body.blocks.len(), state);
        let mut flow = ControlFlow {
            blocks,
            edges: ArenaVec::new_in(arena),
            phis: ArenaVec::new_in(arena),
            loops: if self.is_structured() { &[] } else { self.collect_loop_hints(cfg)? },
        };
        for &block in &cfg.order[1..] {
            for phi in body.range(block).take_while(|&index| matches!(body.insts[index].op, IrOp::Phi)) {
                for (value, from) in body.insts[phi].pairs().filter(|&(_, from)| cfg.is_reachable(from)) {
                    let state = &mut flow.blocks[from.index()];
                    if state.last_phi.replace(phi) != Some(phi) {
                        let number = flow.edges.len() as u32;
                        let previous =
                            self.is_typed_pointer(body.insts[phi].ty).then(|| state.last_pointer_edge.replace(number));
                        flow.edges.push(Edge { phi, value, from, cast: None, previous: previous.flatten() });
                    }
                }
                self.check_mergeable_type(body.insts[phi].ty).map_err(|error| error.at(body.insts[phi].origin))?;
                flow.phis.push((block, flow.edges.len()));
                if !self.is_typed_pointer(body.insts[phi].ty) {
                    self.values[phi].id = Some(self.out.id());
                }
            }
        }
        Ok(flow)
    }

    pub fn start_block(&mut self, flow: &mut ControlFlow, block: BlockId) {
        self.block = block;
        self.emit_void(Op::Label, &[flow.blocks[block.index()].label]);
        flow.blocks[block.index()].phis = self.out.mark();
    }

    /// Selects everything in the current block after its label.
    pub fn select_block(&mut self, flow: &mut ControlFlow, tracer: &mut Option<Tracer<'s>>) -> Result<()> {
        let (body, range) = (self.body, self.body.range(self.block));
        let (insts, last) = (&body.insts[range.start..range.end - 1], range.end - 1);
        let phis = insts.iter().take_while(|inst| matches!(inst.op, IrOp::Phi)).count();
        let has_no_metadata = tracer.is_none() && !self.has_attachments;
        for (index, inst) in (range.start + phis..).zip(&insts[phis..]) {
            let selected = if has_no_metadata {
                self.select_instruction(index, inst)
            } else {
                self.select_with_metadata(tracer, index)
            };
            selected.and_then(|()| self.check_fault()).map_err(|error| error.at(inst.origin))?;
        }
        let (inst, mark) = (&body.insts[last], self.out.mark());
        let selected = self.cast_phi_operands(flow).and_then(|()| self.select_terminator(flow, inst));
        selected.and_then(|()| self.check_fault()).map_err(|error| error.at(inst.origin))?;
        tracer.iter_mut().for_each(|tracer| self.trace_instruction(tracer, mark, last));
        Ok(())
    }

    /// Selects an instruction of a function that has attachments or debug info.
    #[inline(never)]
    fn select_with_metadata(&mut self, tracer: &mut Option<Tracer<'s>>, index: usize) -> Result<()> {
        let (inst, mark) = (&self.body.insts[index], self.out.mark());
        match self.has_attachments && self.body.metadata.has_attachments(inst.origin) {
            true => self.select_with_attachments(index, inst)?,
            false => self.select_instruction(index, inst)?,
        }
        tracer.iter_mut().for_each(|tracer| self.trace_instruction(tracer, mark, index));
        Ok(())
    }

    /// The first edge that is selected gives a pointer phi its type.
    fn cast_phi_operands(&mut self, flow: &mut ControlFlow) -> Result<()> {
        let mut next = flow.blocks[self.block.index()].last_pointer_edge;
        while let Some(number) = next {
            let edge = &mut flow.edges[number as usize];
            let phi = &self.body.insts[edge.phi];
            if self.values[edge.phi].id.is_none() {
                let (class, pointee) =
                    (self.get_storage_class(phi.ty)?, self.choose_merged_pointee(edge.phi, edge.value));
                let id = self.out.id();
                self.define_pointer(edge.phi, Some(id), class, pointee);
            }
            let Pointer { class, pointee, .. } = self.get_pointer(Value::inst(edge.phi))?;
            edge.cast = Some(self.get_pointer_as(edge.value, class, pointee).map_err(|error| error.at(phi.origin))?.id);
            next = edge.previous;
        }
        Ok(())
    }

    fn emit_loop_hint(&mut self, flow: &ControlFlow, LoopHint { control, latch, merge }: LoopHint) {
        match merge.map(|merge| [flow.get_label(merge.into()), flow.get_label(latch.into())]) {
            Some(blocks) => self.out.inst(Section::Code, Op::LoopMerge, |o| _ = o.ids(&blocks).word(control.bits())),
            None if self.allowed().supports(Op::LoopControlINTEL) => {
                self.out.inst(Section::Code, Op::LoopControlINTEL, |o| _ = o.word(control.bits()));
            }
            None => {}
        }
    }

    /// Whether the body has merge instructions.
    #[inline]
    pub fn is_structured(&self) -> bool {
        self.is_vulkan()
    }

    /// Emits the merge instruction of the current block, if it has one.
    #[inline(never)]
    fn select_merge(&mut self, flow: &ControlFlow) -> Result<()> {
        let Some(merge) = self.body.merge_instruction(self.block) else { return Ok(()) };
        match *merge.args {
            [merge_block, latch] => {
                let hints = self.body.metadata.attachment(merge.origin, AttachmentKind::Loop);
                let mut control = hints.map_or(Ok(LoopControl::NONE), |node| self.read_loop_control(node))?;
                if control.is_empty() && merge.flags.contains(spirant_ir::Flags::UNROLL) {
                    control = LoopControl::UNROLL;
                }
                self.out.code(Op::LoopMerge, [flow.get_label(merge_block), flow.get_label(latch)], [control.bits()]);
            }
            _ => self.out.code(Op::SelectionMerge, [flow.get_label(merge.args[0])], [SelectionControl::NONE.bits()]),
        }
        Ok(())
    }

    fn select_terminator(&mut self, flow: &mut ControlFlow, inst: &Inst) -> Result<()> {
        if let Some(&Some(hint)) = flow.loops.get(self.block.index()) {
            self.emit_loop_hint(flow, hint);
        } else if self.is_structured() {
            self.select_merge(flow)?;
        }
        match (inst.op, inst.args) {
            (IrOp::Br, &[target]) | (IrOp::Switch, &[_, target]) => {
                self.emit_void(Op::Branch, &[flow.get_label(target)])
            }
            (IrOp::CondBr, &[_, first, second]) if first == second => {
                self.emit_void(Op::Branch, &[flow.get_label(first)])
            }
            (IrOp::CondBr, &[condition, first, second]) => {
                let condition = self.get_value_id(condition)?;
                self.emit_void(Op::BranchConditional, &[condition, flow.get_label(first), flow.get_label(second)]);
            }
            (IrOp::Switch, &[selector, default, ..]) => {
                let (words, selector) =
                    (self.type_of(selector).bits().div_ceil(32) as usize, self.get_value_id(selector)?);
                let EmitContext { out, pool, .. } = &mut self.constants.types.context;
                out.inst(Section::Code, Op::Switch, |o| {
                    o.ids(&[selector, flow.get_label(default)]);
                    for (case, target) in inst.pairs() {
                        let bits = pool.as_bits(case).unwrap_or(0);
                        o.words(&[bits as u32, (bits >> 32) as u32][..words]).id(flow.get_label(target.into()));
                    }
                });
            }
            (IrOp::Ret, &[value]) => {
                let value = self.get_value_id(value)?;
                self.emit_void(Op::ReturnValue, &[value]);
            }
            (IrOp::Ret, _) => self.emit_void(Op::Return, &[]),
            _ if matches!(self.body.block(self.block), [.., last, _] if is_abort(last.op)) => {}
            _ => self.emit_void(Op::Unreachable, &[]),
        }
        Ok(())
    }

    pub fn emit_phis(&mut self, flow: &ControlFlow) -> Result<()> {
        let mut start = 0;
        for &(block, end) in &flow.phis {
            let edges = &flow.edges[std::mem::replace(&mut start, end)..end];
            let origin = self.body.insts[edges[0].phi].origin;
            self.emit_phi(flow, block, edges).map_err(|error| error.at(origin))?;
        }
        Ok(())
    }

    fn emit_phi(&mut self, flow: &ControlFlow, block: BlockId, edges: &[Edge]) -> Result<()> {
        let phi = edges[0].phi;
        let (ty, info) = (self.body.insts[phi].ty, *self.get_pointer_info(phi));
        let head = [
            if self.is_typed_pointer(ty) {
                self.get_pointer_type(info.class, info.pointee)
            } else {
                self.get_value_type(ty)
            }?,
            self.get_result_id(phi)?,
        ];
        let pairs = self.arena.alloc_slice_try_fill_iter(edges.iter().map(|edge| {
            let value = edge.cast.map_or_else(|| self.get_value_id(edge.value), Ok)?;
            Result::<_>::Ok([value, flow.blocks[edge.from.index()].label])
        }))?;
        self.out.insert_at(flow.blocks[block.index()].phis, Op::Phi, |o| _ = o.ids(&head).ids(pairs.as_flattened()));
        self.check_fault()
    }
}
