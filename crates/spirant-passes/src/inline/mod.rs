//! Inlines calls, so that `sroa` and address space inference can follow pointers through them.
//!
//! Each worker reads callees itself, and first runs the earlier passes on them in the context of their own unit. Those
//! expand builtins, copy `byval` parameters and allocate the allocas that escape loop iterations. Traps are lowered
//! later, so an inlined trap needs no flag. An inlined alloca stays at its call site, which bounds its scope.

mod metadata;
mod plan;
mod template;

pub(crate) use plan::CallSummary;
pub use plan::InlinePlan;

use crate::PassContext;
use bumpalo::Bump;
use metadata::{Locations, MetadataBuilder};
use spirant_ir::{ArenaVec, BlockId, Body, Builder, Cfg, Inst, Op, Pool, Result, SymbolIndex, Ty, Value, ValueKind};
use template::{Template, TemplateCache};

/// No further call is inlined into a function with this many instructions.
const MAX_INSTRUCTIONS: usize = 1 << 20;

/// The pass `inline`.
pub(crate) fn inline_calls<'a>(
    body: &Body<'a>,
    cfg: &Cfg<'a>,
    pool: &mut Pool,
    arena: &'a Bump,
    context: &PassContext,
    prepare_callee: template::PrepareCallee,
) -> Result<Option<Body<'a>>> {
    let caller = Template::from_caller(body, cfg, pool, arena, context);
    let is_inlined = |&callee| context.inline_plan.get_origins(callee).is_some();
    // Entry points are lowered after all other functions, so a synthetic function must not add references.
    if context.is_synthetic() || !caller.callees.iter().flatten().any(is_inlined) {
        return Ok(None);
    }
    let mut b = Builder::new(arena, pool, 2 * body.insts.len());
    let mut copy_parameter = |param: &Inst| {
        b.origin = param.origin;
        b.push(Op::Param, param.ty, param.flags, &[])
    };
    let params: Vec<_> = body.insts[..body.params].iter().map(&mut copy_parameter).collect();
    let entry = b.new_block();
    b.start_block(entry);
    let (cache, metadata) = (TemplateCache::new(arena, context, prepare_callee), MetadataBuilder::new(body, arena));
    let mut inliner = Inliner { b, cache, metadata, frames: Vec::new(), instruction_count: 0 };
    inliner.push_frame(caller, &params, None, Locations::Own(None));
    while !inliner.frames.is_empty() {
        inliner.copy_next_instruction()?;
    }
    Ok(Some(inliner.b.finish(body.function, inliner.metadata.finish(arena))))
}

/// The state of copying one template. Blocks are copied in reverse post-order.
struct Frame<'a> {
    template: Template<'a>,
    /// The first origin of the copy; `None` for the caller itself, which keeps its origins.
    first_origin: Option<u32>,
    locations: Locations,
    /// The new value of each instruction that is copied.
    values: Vec<Option<Value>>,
    /// The new blocks that each block starts in and ends in.
    blocks: Vec<[BlockId; 2]>,
    /// The position of the current block, and the index of the current instruction.
    position: usize,
    index: usize,
    /// The block after the call, if the copy does not simply end with its only `ret`.
    continuation: Option<BlockId>,
    /// The operands of the phi of the result.
    results: Vec<Value>,
}

impl Frame<'_> {
    fn map_origin(&self, origin: u32) -> u32 {
        self.first_origin.map_or(origin, |first_origin| self.template.map_origin(first_origin, origin))
    }

    fn map_operand(&self, operand: Value) -> Option<Value> {
        match operand.kind() {
            ValueKind::Inst(index) => self.values[index],
            ValueKind::Block(block) => Some(self.blocks[block.index()][0].into()),
            _ => Some(operand),
        }
    }
}

struct Inliner<'a, 'c, 'p, 'm> {
    b: Builder<'a, 'p, 'm>,
    cache: TemplateCache<'a, 'c>,
    metadata: MetadataBuilder<'a>,
    /// The call stack, which starts with the function itself.
    frames: Vec<Frame<'a>>,
    /// The number of copied instructions, without debug records.
    instruction_count: usize,
}

impl<'a> Inliner<'a, '_, '_, '_> {
    /// Starts a copy of `template` in the current block.
    fn push_frame(
        &mut self,
        template: Template<'a>,
        arguments: &[Value],
        first_origin: Option<u32>,
        locations: Locations,
    ) {
        let (Template { body, cfg, .. }, b) = (template, &mut self.b);
        let mut values = vec![None; body.insts.len()];
        values.iter_mut().zip(arguments).for_each(|(value, &argument)| *value = Some(argument));
        let mut blocks = vec![[b.current_block(); 2]; body.blocks.len()];
        cfg.order[1..].iter().for_each(|block| blocks[block.index()] = [b.new_block(); 2]);
        let first_return = cfg.order.iter().position(|&block| body.terminator(block).op == Op::Ret);
        let continuation =
            (!self.frames.is_empty() && first_return != Some(cfg.order.len() - 1)).then(|| b.new_block());
        let index = body.range(BlockId::ENTRY).start;
        let mut frame = Frame {
            template,
            first_origin,
            locations,
            values,
            blocks,
            position: 0,
            index,
            continuation,
            results: Vec::new(),
        };
        for (index, inst) in body.insts.iter().enumerate().skip(template.prologue_start) {
            b.origin = frame.map_origin(inst.origin);
            frame.values[index] = Some(b.push(inst.op, inst.ty, inst.flags, Self::map_operands(b, &frame, inst)));
        }
        self.frames.push(frame);
    }

    /// Phis get their operands last, and a debug record loses a value that is not defined yet.
    fn map_operands(b: &Builder<'a, '_, '_>, frame: &Frame, inst: &Inst) -> &'a mut [Value] {
        let count = match inst.op {
            Op::Phi => 0,
            Op::Debug(_) if inst.args.iter().any(|&operand| frame.map_operand(operand).is_none()) => 2,
            _ => inst.args.len(),
        };
        let map = |&operand| frame.map_operand(operand).expect("a definition precedes its uses");
        b.arena.alloc_slice_fill_iter(inst.args[..count].iter().map(map))
    }

    fn copy_next_instruction(&mut self) -> Result<()> {
        let (is_root, b) = (self.frames.len() == 1, &mut self.b);
        let frame = self.frames.last_mut().expect("a frame is active");
        let (inst, callee) = (&frame.template.body.insts[frame.index], frame.template.callees[frame.index]);
        let operands = Self::map_operands(b, frame, inst);
        let (is_record, location) =
            (matches!(inst.op, Op::Debug(_)), frame.locations.get_location(&frame.template, inst.origin));
        b.origin = match (is_record && !is_root, frame.locations, location) {
            (false, ..) => frame.map_origin(inst.origin),
            (true, Locations::Own(_), Some(_)) if let Some(origin) = self.metadata.allocate_record_origin() => origin,
            // A variable cannot be described without its scope.
            (true, ..) => {
                frame.index += 1;
                return Ok(());
            }
        };
        if let Some(location) = location.filter(|_| !is_root) {
            self.metadata.add_location(b.origin, location);
        }
        self.instruction_count += usize::from(!is_record);
        if let Some(callee) = callee {
            b.check_budget()?;
            if self.instruction_count < MAX_INSTRUCTIONS
                && let Some((template, first_origin)) = self.cache.get_template(callee, b.pool, &mut self.metadata)?
                && matches_call(b, &template.body, &operands[1..], inst.ty)
            {
                let locations = Locations::for_callee(&template, b.origin, location);
                self.metadata.add_attachments(&template, first_origin);
                self.push_frame(template, &operands[1..], Some(first_origin), locations);
                return Ok(());
            } else if !is_root {
                operands[0] = b.inst(Op::SymbolAddress(SymbolIndex(callee.0)), Ty::ptr(0), &[]);
            }
        }
        if inst.op == Op::Ret && !is_root {
            frame.results.extend(operands.iter().flat_map(|&result| [result, b.current_block().into()]));
            frame.continuation.inspect(|&continuation| b.br(continuation));
        } else {
            frame.values[frame.index] = Some(b.push(inst.op, inst.ty, inst.flags, operands));
        }
        frame.index += 1;
        if inst.op.is_terminator() {
            let Template { body, cfg, .. } = frame.template;
            frame.blocks[cfg.order[frame.position].index()][1] = b.current_block();
            frame.position += 1;
            let Some(&next) = cfg.order.get(frame.position) else { return self.pop_frame() };
            b.start_block(frame.blocks[next.index()][0]);
            frame.index = body.range(next).start;
        }
        Ok(())
    }

    /// Completes the phis of the innermost copy, and continues after its call.
    fn pop_frame(&mut self) -> Result<()> {
        let (frame, b) = (self.frames.pop().expect("a frame is active"), &mut self.b);
        let (Template { body, cfg, .. }, mut operands) = (frame.template, ArenaVec::new_in(b.arena));
        for index in
            cfg.order.iter().flat_map(|&block| body.range(block).take_while(|&it| body.insts[it].op == Op::Phi))
        {
            operands.clear();
            for (value, source) in body.insts[index].pairs().filter(|&(_, source)| cfg.is_reachable(source)) {
                operands.extend(frame.map_operand(value).into_iter().chain([frame.blocks[source.index()][1].into()]));
            }
            b.set_args(frame.values[index].expect("the phi is copied"), &operands);
        }
        if let Some(caller) = self.frames.last_mut() {
            let call = &caller.template.body.insts[caller.index];
            b.origin = caller.map_origin(call.origin);
            frame.continuation.inspect(|&continuation| b.start_block(continuation));
            caller.values[caller.index] = match frame.results[..] {
                [] => (call.ty != Ty::VOID).then(|| b.poison(call.ty)),
                [result, _] => Some(result),
                _ => Some(b.inst(Op::Phi, call.ty, &frame.results)),
            };
            caller.index += 1;
        }
        b.check_budget()
    }
}

/// Whether `callee` takes `arguments` and returns a `result_type`. A call may have another signature than its callee.
fn matches_call(b: &Builder, callee: &Body, arguments: &[Value], result_type: Ty) -> bool {
    let get_returned_type = |ret: &Inst| ret.args.first().map_or(Ty::VOID, |&value| callee.type_of(b.pool, value));
    let mut returns = callee.block_ids().map(|block| callee.terminator(block)).filter(|inst| inst.op == Op::Ret);
    callee.insts[..callee.params].iter().map(|param| param.ty).eq(arguments.iter().map(|&it| b.type_of(it)))
        && returns.next().is_none_or(|ret| get_returned_type(ret) == result_type)
}
