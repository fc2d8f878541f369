//! Legalizes switches: afterwards each has a selector of 2 to 64 bits and fits in one instruction.

use spirant_ir::{Builder, Inst, IntPredicate, Op, Ty, Value};

/// SPIR-V's universal limit on the cases of a switch.
pub(crate) const MAX_SWITCH_CASES: usize = 16_383;

fn is_legal_selector(ty: Ty) -> bool {
    (2..=64).contains(&ty.bits())
}

pub(super) fn requires_rewrite(selector: Ty, switch: &Inst) -> bool {
    !is_legal_selector(selector) || switch.args.len() > 2 + 2 * MAX_SWITCH_CASES
}

/// Builds a chain of switches, each the default of the one before.
pub(super) fn split_switch(b: &mut Builder, switch: &Inst) {
    let (mut selector, default) = (switch.args[0], switch.args[1]);
    let mut cases = switch.args[2..].to_vec();
    if !is_legal_selector(b.type_of(selector)) {
        selector = number_cases(b, selector, &mut cases);
    }
    let mut rest = &cases[..];
    while rest.len() > 2 * MAX_SWITCH_CASES {
        let (first, next);
        ((first, rest), next) = (rest.split_at(2 * MAX_SWITCH_CASES), b.new_block());
        b.inst(Op::Switch, Ty::VOID, &[&[selector, next.into()], first].concat());
        b.start_block(next);
    }
    b.inst(Op::Switch, Ty::VOID, &[&[selector, default], rest].concat());
}

/// Replaces the case values by indices from 1, and returns the index of the matching case, or 0.
fn number_cases(b: &mut Builder, selector: Value, cases: &mut [Value]) -> Value {
    let mut matching = b.zero(Ty::I32);
    for (constant, number) in cases.iter_mut().step_by(2).zip(1..) {
        let matches = b.icmp(IntPredicate::Eq, selector, *constant);
        *constant = b.int(Ty::I32, number);
        matching = b.select(matches, *constant, matching);
    }
    matching
}
