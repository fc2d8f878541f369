//! The signature that a function has after the passes, from its declaration and the summaries alone, so that a caller
//! never needs its callee's body.

use crate::context::FunctionAbi;
use crate::{Target, indirect_calls, kernel_abi, traps, variadics};
use spirant_ir::{Compound, Pool, Result, Ty};

/// Returns the type of a function with this `abi` whose prototype has the type `declared`, before legalization.
pub fn lower_function_type(pool: &mut Pool, declared: Ty, abi: FunctionAbi, target: &Target) -> Result<Ty> {
    if abi.is_entry_point {
        return pool.intern(Compound::Function { result: Ty::VOID, params: &[], variadic: false });
    }
    let mut ty = variadics::get_fixed_signature(pool, declared)?;
    if abi.is_dispatcher {
        ty = indirect_calls::get_dispatcher_type(pool, ty)?;
    }
    if abi.is_kernel {
        ty = kernel_abi::get_kernel_type(pool, ty, target)?;
    }
    if abi.takes_trap_flag { traps::append_flag_parameter(pool, ty) } else { Ok(ty) }
}
