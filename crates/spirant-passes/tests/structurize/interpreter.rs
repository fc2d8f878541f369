//! An interpreter for structured bodies of 32-bit integer code, which runs a work-group as a GPU does.

use spirant_ir::{BinOp, BlockId, Body, IntPredicate, Op, Pool, Value};

struct WorkItem {
    /// The index of the next instruction.
    next: usize,
    block: BlockId,
    /// The value of each instruction. That of an `alloca` is its content.
    values: Vec<Option<u32>>,
    /// The header, merge block and iteration count of each enclosing loop.
    loops: Vec<(BlockId, BlockId, u32)>,
}

impl WorkItem {
    fn get_value(&self, pool: &Pool, value: Value) -> u32 {
        match value.as_inst() {
            Some(index) => self.values[index].expect("the value or variable is defined"),
            None => pool.as_bits(value).expect("the constant is an integer") as u32,
        }
    }

    fn take_branch(&mut self, body: &Body, pool: &Pool, target: Value) {
        let target = target.as_block().expect("the operand is a block");
        let phis = body.block(target).iter().take_while(|inst| inst.op == Op::Phi);
        let entries = phis.map(|phi| phi.pairs().find(|entry| entry.1 == self.block).expect("the phi is complete"));
        let values: Vec<_> = entries.map(|entry| Some(self.get_value(pool, entry.0))).collect();
        let start = body.range(target).start;
        self.values[start..start + values.len()].copy_from_slice(&values);
        (self.block, self.next) = (target, start + values.len());
        self.loops.pop_if(|innermost| innermost.1 == target);
        if let Some(merge) = body.merge_instruction(target).filter(|merge| merge.op == Op::LoopMerge) {
            let count = self.loops.pop_if(|innermost| innermost.0 == target).map_or(0, |innermost| innermost.2);
            self.loops.push((target, merge.successors().next().expect("a loop has a merge block"), count + 1));
        }
    }

    /// Runs up to the next call or return, and returns the last operand of that.
    fn run_until_barrier(&mut self, body: &Body, pool: &Pool) -> u32 {
        loop {
            let (index, inst) = (self.next, &body.insts[self.next]);
            let get = |position: usize| self.get_value(pool, inst.args[position]);
            let (result, target) = match inst.op {
                Op::Binary(BinOp::Add) => (Some(get(0).wrapping_add(get(1))), None),
                Op::Binary(BinOp::Mul) => (Some(get(0).wrapping_mul(get(1))), None),
                Op::Binary(BinOp::Xor) => (Some(get(0) ^ get(1)), None),
                Op::Binary(BinOp::And) => (Some(get(0) & get(1)), None),
                Op::Binary(BinOp::LShr) => (Some(get(0) >> get(1)), None),
                Op::Binary(BinOp::URem) => (Some(get(0) % get(1)), None),
                Op::ICmp(IntPredicate::Eq) => (Some(u32::from(get(0) == get(1))), None),
                Op::ICmp(IntPredicate::Ne) => (Some(u32::from(get(0) != get(1))), None),
                Op::ICmp(IntPredicate::Ugt) => (Some(u32::from(get(0) > get(1))), None),
                Op::Select => (Some(get(2 - get(0) as usize)), None),
                Op::Load { .. } => (Some(get(0)), None),
                Op::Store { .. } => {
                    self.values[inst.args[1].index()] = Some(get(0));
                    (None, None)
                }
                Op::Alloca { .. } | Op::SelectionMerge | Op::LoopMerge => (None, None),
                Op::Br => (None, Some(inst.args[0])),
                Op::CondBr => (None, Some(inst.args[2 - get(0) as usize])),
                Op::Switch => {
                    let case = inst.pairs().find(|case| self.get_value(pool, case.0) == get(0));
                    (None, Some(case.map_or(inst.args[1], |case| case.1.into())))
                }
                Op::Call { .. } | Op::Ret => return get(inst.args.len() - 1),
                op => panic!("unexpected operation {op:?}"),
            };
            (self.values[index], self.next) = (result, index + 1);
            target.inspect(|&target| self.take_branch(body, pool, target));
        }
    }
}

/// Returns the results of `body` for the arguments `0..group_size`. A call returns the argument of the mirrored
/// work-item, and all work-items must reach it in the same iteration of each loop.
pub fn run_work_group(body: &Body, pool: &Pool, group_size: usize) -> Vec<u32> {
    let create_item = |id| {
        let mut values = vec![None; body.insts.len()];
        values[0] = Some(id);
        WorkItem { next: body.range(BlockId::ENTRY).start, block: BlockId::ENTRY, values, loops: Vec::new() }
    };
    let mut items: Vec<_> = (0..group_size as u32).map(create_item).collect();
    loop {
        let operands: Vec<_> = items.iter_mut().map(|item| item.run_until_barrier(body, pool)).collect();
        if items.iter().all(|item| body.insts[item.next].op == Op::Ret) {
            return operands;
        }
        let is_converged = items.iter().all(|item| (item.next, &item.loops) == (items[0].next, &items[0].loops));
        assert!(is_converged, "work-items reach the barrier in {:?} in different iterations", items[0].block);
        for (item, &operand) in items.iter_mut().zip(operands.iter().rev()) {
            item.values[item.next] = Some(operand);
            item.next += 1;
        }
    }
}
