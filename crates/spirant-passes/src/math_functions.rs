//! Finds the functions of the device math library, which expansions call on Vulkan.

use crate::ProgramContext;
use hashbrown::HashMap;
use spirant_ir::{BinOp, Body, Error, Intrinsic, Op, ProgramFeatures, Result, error};
use spirant_link::{Program, Symbol};

/// The start of the name of each function that the library exports.
const PREFIX: &str = "spirant.math.";

/// The library's functions, by name without the prefix. Empty if the program does not have the library.
pub struct MathFunctions<'m>(HashMap<&'m [u8], Symbol>);

impl<'m> MathFunctions<'m> {
    /// A definition in another library replaces the math library's.
    pub(crate) fn new(program: &Program<'m>) -> Self {
        let Some(math_library) = program.units().iter().find(|unit| unit.is_math_library) else {
            return Self(HashMap::new());
        };
        let mut functions = HashMap::with_capacity(math_library.module.globals.len());
        for unit in program.units().iter().filter(|unit| unit.is_library) {
            for (id, _) in unit.module.all_globals().filter(|(_, global)| global.is_definition()) {
                if let Some(name) = unit.module.name(id).strip_prefix(PREFIX.as_bytes()) {
                    functions.entry(name).or_insert(unit.symbol(id));
                }
            }
        }
        Self(functions)
    }

    /// Returns the function `name`, such as `sin.f32`. Restarts the translation if the library is missing.
    pub fn find(&self, name: &str) -> Result<Symbol> {
        match self.0.get(name.as_bytes()) {
            Some(&function) => Ok(function),
            None if self.0.is_empty() => Err(Error::restart(ProgramFeatures::MATH_LIBRARY)),
            None => Err(error!(Link, "function @{PREFIX}{name} is undefined")),
        }
    }
}

/// Whether legalizing `body` is likely to call the library. Restarting before the passes is cheaper than within them.
pub(crate) fn is_likely_to_call_math(body: &Body) -> bool {
    body.insts.iter().filter(|inst| inst.ty.is_float()).any(|inst| match inst.op {
        Op::Intrinsic { id, .. } => id != Intrinsic::FMulAdd,
        op => matches!(op, Op::Binary(BinOp::FDiv | BinOp::FRem) | Op::Call { .. }),
    })
}

impl ProgramContext<'_> {
    /// Whether `function` belongs to the device math library.
    pub fn is_in_math_library(&self, function: Symbol) -> bool {
        function.index() < self.global_count() && self.units()[self.locate(function).0].is_math_library
    }
}
