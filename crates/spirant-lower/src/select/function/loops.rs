//! Loop unrolling hints. LLVM has them on the back edge, SPIR-V in the header.

use crate::select::function::FunctionSelector;
use spirant_emit::spirv::LoopControl;
use spirant_ir::{AttachmentKind, BlockId, Cfg, MdId, Op as IrOp, Result};

/// The operands of `OpLoopMerge`.
#[derive(Clone, Copy)]
pub struct LoopHint {
    pub control: LoopControl,
    pub latch: BlockId,
    /// `None` if neither the header nor the latch exits, or the exit is another loop's merge block.
    pub merge: Option<BlockId>,
}

impl<'s, 'm> FunctionSelector<'s, 'm> {
    /// Returns the hint of each loop header, by block. Empty if no instruction has any attachment.
    pub fn collect_loop_hints(&mut self, cfg: &Cfg) -> Result<&'s [Option<LoopHint>]> {
        let body = self.body;
        if body.metadata.attachments.is_empty() {
            return Ok(&[]);
        }
        let hints = self.arena.alloc_slice_fill_copy(body.blocks.len(), None);
        let is_merge = self.arena.alloc_slice_fill_copy(body.blocks.len(), false);
        for &latch in cfg.order {
            let branch = body.terminator(latch);
            let Some(node) = body.metadata.attachment(branch.origin, AttachmentKind::Loop) else { continue };
            let Some(header) = branch.successors().find(|&target| cfg.position(target) <= cfg.position(latch)) else {
                continue;
            };
            let control = self.read_loop_control(node).map_err(|error| error.at(branch.origin))?;
            let header_branch = body.terminator(header);
            if control.is_empty()
                || !matches!(header_branch.op, IrOp::Br | IrOp::CondBr)
                || hints[header.index()].is_some()
            {
                continue;
            }
            let mut exits = branch.successors().chain(header_branch.successors());
            let merge = exits.find(|&exit| cfg.position(exit) > cfg.position(latch) && !is_merge[exit.index()]);
            merge.inspect(|merge| is_merge[merge.index()] = true);
            hints[header.index()] = Some(LoopHint { control, latch, merge });
        }
        Ok(hints)
    }

    /// `PartialCount` requires SPIR-V 1.4, so an unroll count becomes `Unroll`.
    pub fn read_loop_control(&mut self, node: MdId) -> Result<LoopControl> {
        let mut control = LoopControl::NONE;
        for property in self.read_node(node)?.operands.iter().skip(1).filter_map(|operand| operand.as_node()) {
            let property = self.read_node(property)?;
            match (property.operand(0).as_string().unwrap_or_default(), property.operand(1).as_bits()) {
                (b"llvm.loop.unroll.disable", _) | (b"llvm.loop.unroll.count", Some(1)) => {
                    control = LoopControl::DONT_UNROLL
                }
                (b"llvm.loop.unroll.enable" | b"llvm.loop.unroll.full" | b"llvm.loop.unroll.count", _)
                    if control.is_empty() =>
                {
                    control = LoopControl::UNROLL;
                }
                _ => {}
            }
        }
        Ok(control)
    }
}
