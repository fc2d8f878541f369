//! Builds branches and loops, and follows values through them.

use spirant_ir::{Body, Builder, Op, Value};

/// The most values that [`collect_sources`] inspects.
const MAX_VISITED_VALUES: usize = 64;

/// Appends code that runs `body` if `condition` holds.
pub(crate) fn build_if(b: &mut Builder, condition: Value, body: impl FnOnce(&mut Builder)) {
    let (taken, merge) = (b.new_block(), b.new_block());
    b.cond_br(condition, taken, merge);
    b.start_block(taken);
    body(b);
    b.br(merge);
    b.start_block(merge);
}

/// Appends code that runs `arm` with the value of `condition`, and returns its result. A constant condition builds one arm.
pub(crate) fn build_branch(
    b: &mut Builder,
    condition: Value,
    mut arm: impl FnMut(&mut Builder, bool) -> Value,
) -> Value {
    if let Some(bits) = b.pool.as_bits(condition) {
        return arm(b, bits != 0);
    }
    let (if_true, if_false, merge) = (b.new_block(), b.new_block(), b.new_block());
    b.cond_br(condition, if_true, if_false);
    let incoming = [if_true, if_false].map(|block| {
        b.start_block(block);
        let result = arm(b, block == if_true);
        b.br(merge);
        [result, b.current_block().into()]
    });
    b.start_block(merge);
    b.inst(Op::Phi, b.type_of(incoming[0][0]), incoming.as_flattened())
}

/// Appends a loop that replaces its variables with the results of `body` while `condition` holds. Returns their last
/// values.
pub(crate) fn build_while<const N: usize>(
    b: &mut Builder,
    initial: [Value; N],
    condition: impl FnOnce(&mut Builder, [Value; N]) -> Value,
    body: impl FnOnce(&mut Builder, [Value; N]) -> [Value; N],
) -> [Value; N] {
    let (preheader, header, latch, exit) = (b.current_block(), b.new_block(), b.new_block(), b.new_block());
    b.br(header);
    b.start_block(header);
    let variables = initial.map(|value| b.inst(Op::Phi, b.type_of(value), &[]));
    let continues = condition(b, variables);
    b.cond_br(continues, latch, exit);
    b.start_block(latch);
    for (index, next) in body(b, variables).into_iter().enumerate() {
        b.set_args(variables[index], &[initial[index], preheader.into(), next, b.current_block().into()]);
    }
    b.br(header);
    b.start_block(exit);
    variables
}

/// Returns the values that `value` may be, through phis and selects; `None` if they are too many. `strip` is applied to
/// each value on the way.
pub(crate) fn collect_sources(body: &Body, value: Value, strip: impl Fn(Value) -> Value) -> Option<Vec<Value>> {
    let (mut visited, mut sources) = (vec![value], Vec::new());
    for index in 0..MAX_VISITED_VALUES {
        let Some(value) = visited.get(index).map(|&value| strip(value)) else { return Some(sources) };
        let (operands, stride) = match body.definition(value) {
            Some(inst) if inst.op == Op::Select => (&inst.args[1..], 1),
            Some(inst) if inst.op == Op::Phi && inst.args.len() <= 2 * MAX_VISITED_VALUES => (inst.args, 2),
            _ => {
                sources.push(value);
                continue;
            }
        };
        // Equal constants share a handle only in bitcode, so only instructions are deduplicated.
        for &operand in operands.iter().step_by(stride) {
            if operand.is_constant() || !visited.contains(&operand) {
                visited.push(operand);
            }
        }
    }
    None
}
