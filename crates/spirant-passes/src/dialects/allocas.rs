//! Makes the private variables of inlined functions available in the whole kernel.

use spirant_ir::edit::Editor;
use spirant_ir::{BlockId, Body, Cfg, Inst, Op, Value};

/// Moves each `alloca` of fixed size to the start of the entry block, and returns the instruction that follows them.
/// The `stack` pass has replaced those that outlive an iteration of a loop.
pub(super) fn hoist_allocas(editor: &mut Editor, body: &Body, cfg: &Cfg) -> Value {
    let is_hoisted = |index: usize| matches!(body.insts[index], Inst { op: Op::Alloca { .. }, args: &[count], .. } if count.is_constant());
    let start = body.range(BlockId::ENTRY).find(|&index| !is_hoisted(index)).expect("a block has a terminator");
    let entry_allocas = body.range(BlockId::ENTRY).start..start;
    for index in cfg.order.iter().flat_map(|&block| body.range(block)) {
        if is_hoisted(index) && !entry_allocas.contains(&index) {
            let Inst { op, ty, flags, args, .. } = body.insts[index];
            let hoisted = editor.insert_before(Value::inst(start), |b| b.inst_with_flags(op, ty, flags, args));
            editor.replace_instruction(Value::inst(index), hoisted);
        }
    }
    Value::inst(start)
}
