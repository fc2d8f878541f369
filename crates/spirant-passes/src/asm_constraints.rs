//! The constraints of inline assembly, which relate its operands to the arguments and the result of the call.

use spirant_ir::{Atomic, Builder, Op, Ordering, Pool, Result, SyncScope, Ty, Value, bail, print};

/// One element of a constraint string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Constraint {
    /// `=r`: a member of the call's result.
    Output,
    /// `=*m`: the memory that an argument points to.
    IndirectOutput,
    /// An argument, with the index of the output constraint that it is tied to.
    Input(Option<usize>),
    MemoryClobber,
    OtherClobber,
}

impl Constraint {
    fn parse(text: &[u8]) -> Self {
        match text {
            b"~{memory}" => Self::MemoryClobber,
            [b'~', ..] => Self::OtherClobber,
            [b'=', b'*', ..] => Self::IndirectOutput,
            [b'=', ..] => Self::Output,
            // Any of the alternatives is a valid choice, so the first is used.
            _ => {
                let first = text.split(|&byte| byte == b'|').next().unwrap_or(text);
                let digits = first.strip_prefix(b"%").unwrap_or(first);
                let len = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
                Self::Input(str::from_utf8(&digits[..len]).ok().and_then(|digits| digits.parse().ok()))
            }
        }
    }
}

pub(crate) fn parse_constraints(text: &[u8]) -> Vec<Constraint> {
    text.split(|&byte| byte == b',').filter(|it| !it.is_empty()).map(Constraint::parse).collect()
}

/// Checks `constraints` against a call with this `result_type` and `argument_count`, and returns the type of each
/// direct output.
pub(crate) fn check_operands(
    pool: &Pool,
    constraints: &[Constraint],
    result_type: Ty,
    argument_count: usize,
) -> Result<Vec<Ty>> {
    let takes_argument = |it: &&Constraint| matches!(it, Constraint::IndirectOutput | Constraint::Input(_));
    let expected = constraints.iter().filter(takes_argument).count();
    if argument_count != expected {
        bail!(Invalid, "inline assembly: expected {expected} arguments for its constraints, found {argument_count}");
    }
    let output_count = constraints.iter().filter(|&&it| it == Constraint::Output).count() as u64;
    match output_count {
        0 if result_type == Ty::VOID => Ok(Vec::new()),
        1 if result_type != Ty::VOID => Ok(vec![result_type]),
        2.. if pool.is_aggregate(result_type) && pool.member_count(result_type) == output_count => {
            Ok((0..output_count).filter_map(|index| pool.member(result_type, index)).collect())
        }
        _ => bail!(
            Invalid,
            "inline assembly: expected a result with {output_count} outputs, found {}",
            print::ty(pool, result_type)
        ),
    }
}

/// Ends the replacement of a call: builds the fence of a `memory` clobber, and returns the result that holds `outputs`.
pub(crate) fn build_result(b: &mut Builder, constraints: &[Constraint], ty: Ty, outputs: &[Value]) -> Option<Value> {
    if constraints.contains(&Constraint::MemoryClobber) {
        b.inst(Op::Fence(Atomic { ordering: Ordering::AcqRel, scope: SyncScope::SingleThread }), Ty::VOID, &[]);
    }
    if outputs.len() > 1 { Some(b.compose(ty, outputs)) } else { outputs.first().copied() }
}
