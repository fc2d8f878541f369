//! Instruction selection: turns legal IR into calls of the emitter, and changes no IR.
//!
//! Each layer dereferences to the one before it, and imports no later one:
//!
//! | layer | job |
//! |---|---|
//! | [`TypeLowering`] | types, scalar constants, signatures and function headers |
//! | [`ConstantLowering`] | constant operands, addresses of globals, pointer casts and initializers |
//! | [`GlobalEmitter`](globals::GlobalEmitter) | variables, imports and entry points |
//! | [`FunctionSelector`](function::FunctionSelector) | the instructions of one function |
//!
//! The SPIR-V version is known last, so every emitted form is valid in every version. A hint is kept only where it adds no
//! requirement.

pub mod constants;
pub mod function;
pub mod globals;
pub mod opcodes;
pub mod types;

use crate::context::{ContextCache, EmitContext};
use crate::select::constants::{ConstantCache, ConstantLowering};
use crate::select::function::FunctionCache;
use crate::select::types::{TypeCache, TypeLowering};

/// The caches of all layers. They are valid for one fragment and one unit.
#[derive(Default)]
pub struct Caches {
    pub context: ContextCache,
    pub types: TypeCache,
    pub constants: ConstantCache,
    pub function: FunctionCache,
}

impl Caches {
    pub fn clear(&mut self) {
        let Self { context, types, constants, function } = self;
        context.clear();
        types.clear();
        constants.clear();
        function.clear();
    }
}

/// Stacks the layers that every symbol needs on `context`.
pub fn create_lowering<'s, 'm>(
    context: EmitContext<'s, 'm>,
    types: &'s mut TypeCache,
    constants: &'s mut ConstantCache,
) -> ConstantLowering<'s, 'm> {
    ConstantLowering::new(TypeLowering::new(context, types), constants)
}
