//! Checks the arguments of a launch against the parameters of its kernel, on either API.

use crate::error::{Result, ensure};
use crate::{Param, ValueType};

/// Fails unless `arguments` match the `parameters` of the kernel `name` in number and type.
pub(crate) fn check_argument_types(
    name: &str,
    parameters: &[Param],
    arguments: impl ExactSizeIterator<Item = Param>,
) -> Result<()> {
    let format_signature = || parameters.iter().map(Param::to_string).collect::<Vec<_>>().join(", ");
    let (expected, actual) = (parameters.len(), arguments.len());
    ensure!(
        expected == actual,
        "kernel `{name}`: expected {expected} arguments ({}), found {actual}",
        format_signature()
    );
    for (index, (&expected, actual)) in parameters.iter().zip(arguments).enumerate() {
        ensure!(
            is_compatible(expected, actual),
            "argument {index} of kernel `{name}`: expected {expected}, found {actual}"
        );
    }
    Ok(())
}

/// Whether an argument of type `actual` may be passed for a parameter of type `expected`.
fn is_compatible(expected: Param, actual: Param) -> bool {
    use ValueType::{Aggregate, Number, Unknown};
    match (expected, actual) {
        (Param::Value(Unknown), Param::Value(_)) | (Param::Buffer(_), Param::Buffer(_)) => true,
        (Param::Value(Number(number)), Param::Value(Aggregate(size)))
        | (Param::Value(Aggregate(size)), Param::Value(Number(number))) => number.size() == size,
        _ => expected == actual,
    }
}
