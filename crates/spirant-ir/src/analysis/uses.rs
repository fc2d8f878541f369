//! The def-use chains of a body.

use super::Cfg;
use crate::{Body, Op};
use bumpalo::Bump;

/// An operand that refers to a parameter or an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Use {
    /// The index of the instruction that has the operand.
    pub user: u32,
    /// The index of the operand.
    pub operand: u32,
}

/// The uses in reachable blocks. Debug records are excluded, because debug info must not change the code.
#[derive(Clone, Copy)]
pub struct Uses<'a> {
    /// For each instruction, the index of its first use; a final entry ends the last list.
    starts: &'a [u32],
    uses: &'a [Use],
}

impl<'a> Uses<'a> {
    /// Computes the uses with a counting sort.
    pub fn new(body: &Body, cfg: &Cfg, arena: &'a Bump) -> Self {
        let starts = arena.alloc_slice_fill_copy(body.insts.len() + 1, 0u32);
        visit_uses_in_reverse(body, cfg, |definition, _| starts[definition] += 1);
        for index in 0..body.insts.len() {
            starts[index + 1] += starts[index];
        }
        let uses = arena.alloc_slice_fill_copy(starts[body.insts.len()] as usize, Use::default());
        visit_uses_in_reverse(body, cfg, |definition, operand_use| {
            starts[definition] -= 1;
            uses[starts[definition] as usize] = operand_use;
        });
        Self { starts, uses }
    }

    /// The uses of the instruction with index `inst`, with their blocks in reverse post-order.
    #[inline]
    pub fn get(&self, inst: usize) -> &'a [Use] {
        &self.uses[self.starts[inst] as usize..self.starts[inst + 1] as usize]
    }
}

fn visit_uses_in_reverse(body: &Body, cfg: &Cfg, mut visit: impl FnMut(usize, Use)) {
    let users = cfg.order.iter().flat_map(|&block| body.range(block)).rev();
    for user in users.filter(|&user| !matches!(body.insts[user].op, Op::Debug(_))) {
        for (operand, arg) in body.insts[user].args.iter().enumerate().rev() {
            if let Some(definition) = arg.as_inst() {
                visit(definition, Use { user: user as u32, operand: operand as u32 });
            }
        }
    }
}
