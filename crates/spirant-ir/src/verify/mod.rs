//! The verifier, which every module and every body passes through. Later stages may rely on what it checks.
//!
//! | entity | checks |
//! |---|---|
//! | globals | function and variable types, linkage of declarations, kernel signatures, `byval` and its like |
//! | constants | handles in range; members and operands well typed; no cycle, even through aliases; depth and size |
//! | blocks | not empty; phis first; one terminator, last; no branch to the entry block |
//! | phis | the blocks listed are exactly the predecessors, and each has one value |
//! | instructions | the number, kinds and types of operands, and the type of the result |
//! | | casts, indices, shuffle masks, atomic types and orderings, switch cases, sized types in memory |
//! | calls | arguments and result against the call's own signature, or against the intrinsic's |
//! | uses | each is dominated by its definition, in reachable code and outside debug records |
//!
//! As in LLVM, a call's signature may differ from its callee's, and unreachable code may use any value, even its own.
//! Unlike in LLVM, a target extension type may be cast and compared like the typed pointer that it was read from.
//!
//! Time is linear, but for a logarithm in dominators and switches. A body needs no memory outside its arena.

mod blocks;
mod calls;
mod constants;
mod globals;
mod memory;
mod operations;

pub(crate) use constants::Extent;

use crate::{Body, Cfg, Compound, Error, Inst, Module, Pool, Result, Ty, TyKind, Value, error, print};
use bumpalo::Bump;
use constants::ConstantVerifier;
use std::cell::Cell;
use std::fmt::Display;

/// Verifies everything outside function bodies.
pub fn module(module: &Module) -> Result<()> {
    let arena = Bump::new();
    let checker = Checker::new(module, &module.pool, &[]);
    let mut constants = ConstantVerifier::new(&checker, &arena);
    for (id, _) in module.all_globals() {
        let add_symbol =
            |error: Error| error.located(|location| location.symbol = Some(module.display_name(id).into()));
        checker.check_global(id, &mut constants).map_err(add_symbol)?;
    }
    constants.check_all()?;
    constants.save_extents();
    Ok(())
}

/// Verifies a body of a verified module, and the constants of `pool`, the overlay that it was read into.
pub fn body<'a>(module: &Module, pool: &Pool, body: &Body<'a>, arena: &'a Bump) -> Result<Cfg<'a>> {
    let checker = Checker::new(module, pool, body.insts);
    if let Err(error) = ConstantVerifier::new(&checker, arena).check_all() {
        return Err(ConstantVerifier::new(&checker, arena).find_invalid_use().unwrap_or(error));
    }
    blocks::check_body(&checker, body, arena, false)
}

/// Verifies a body that a pass built. Its parameters, results and call arguments may have ABI types that differ from
/// the declared ones, so they are not compared with the signatures.
pub fn rewritten_body<'a>(module: &Module, pool: &Pool, body: &Body<'a>, arena: &'a Bump) -> Result<Cfg<'a>> {
    blocks::check_body(&Checker::new(module, pool, body.insts), body, arena, true)
}

/// The context of the type rules, which instructions and constant expressions share. Each `check_*` method names the
/// operand in its error by `subject`, and is inlined so that the subject is built only on the error path.
struct Checker<'c> {
    module: &'c Module,
    pool: &'c Pool<'c>,
    insts: &'c [Inst<'c>],
    scope: DominanceScope,
}

/// The definitions that trivially dominate the current instruction. Testing them while an operand's type is looked up
/// saves a second loop over the operands.
#[derive(Default)]
struct DominanceScope {
    /// The start and the length of the instructions before the current one in its block.
    block_start: Cell<usize>,
    earlier_count: Cell<usize>,
    /// The instructions below this index dominate the whole block.
    dominating_count: Cell<usize>,
    /// Set when an operand is in neither range.
    needs_dominance_check: Cell<bool>,
}

impl DominanceScope {
    #[inline(always)]
    fn contains(&self, index: usize) -> bool {
        index.wrapping_sub(self.block_start.get()) < self.earlier_count.get() || index < self.dominating_count.get()
    }
}

impl<'c> Checker<'c> {
    fn new(module: &'c Module, pool: &'c Pool<'c>, insts: &'c [Inst<'c>]) -> Self {
        Self { module, pool, insts, scope: DominanceScope::default() }
    }

    /// The type of an operand. Every rule must call this for each operand that may be an instruction.
    #[inline(always)]
    fn type_of(&self, value: Value) -> Ty {
        if value.as_inst().is_some_and(|index| !self.scope.contains(index)) {
            self.scope.needs_dominance_check.set(true);
        }
        value.type_in(self.insts, self.pool)
    }

    fn display_type(&self, ty: Ty) -> impl Display {
        print::ty(self.pool, ty)
    }

    #[inline(always)]
    fn check_type(&self, subject: impl Display, actual: Ty, expected: Ty) -> Result<()> {
        if actual == expected { Ok(()) } else { Err(self.type_mismatch_error(subject, actual, expected)) }
    }

    /// Returns `actual` if `is_valid`. `expected` describes the valid types.
    #[inline(always)]
    fn check_type_class(&self, subject: impl Display, actual: Ty, is_valid: bool, expected: &str) -> Result<Ty> {
        if is_valid { Ok(actual) } else { Err(self.type_error(subject, actual, expected)) }
    }

    #[cold]
    #[inline(never)]
    fn type_mismatch_error(&self, subject: impl Display, actual: Ty, expected: Ty) -> Error {
        self.type_error(subject, actual, self.display_type(expected))
    }

    #[cold]
    #[inline(never)]
    fn type_error(&self, subject: impl Display, actual: Ty, expected: impl Display) -> Error {
        error!(Invalid, "{subject}: expected {expected}, found {}", self.display_type(actual))
    }

    /// Checks that a register can hold a value of `ty`.
    #[inline(always)]
    fn check_first_class(&self, subject: impl Display, ty: Ty) -> Result<Ty> {
        let is_valid = ty.is_primitive() || self.is_first_class_compound(ty);
        self.check_type_class(subject, ty, is_valid, "a number, pointer, vector, array or struct")
    }

    #[inline(never)]
    fn is_first_class_compound(&self, ty: Ty) -> bool {
        ty.is_compound() && self.pool.signature(ty).is_none()
    }

    #[inline(always)]
    fn check_sized(&self, subject: impl Display, ty: Ty) -> Result<Ty> {
        self.check_type_class(subject, ty, ty.is_primitive() || self.has_size(ty), "a sized type")
    }

    #[inline(never)]
    fn has_size(&self, ty: Ty) -> bool {
        self.pool.is_sized(ty)
    }

    #[inline(always)]
    fn check_integer(&self, subject: &str, value: Value) -> Result<Ty> {
        let ty = self.type_of(value);
        self.check_type_class(subject, ty, ty.is_scalar_of(TyKind::Int), "an integer")
    }

    #[inline(always)]
    fn check_pointer(&self, subject: &str, ty: Ty) -> Result<Ty> {
        self.check_type_class(subject, ty, ty.is_scalar_of(TyKind::Ptr), "a pointer")
    }

    fn is_handle(&self, ty: Ty) -> bool {
        matches!(self.pool.compound(ty), Some(Compound::Target { .. }))
    }

    /// Whether `ty` is a pointer, a vector of pointers, or a handle that may have been a typed pointer in the input.
    #[inline(always)]
    fn is_address(&self, ty: Ty) -> bool {
        ty.is_ptr() || self.is_handle(ty)
    }
}

/// Displays a noun and a zero-based index as, for example, `argument 2`, counting from 1.
#[derive(Clone, Copy)]
struct Indexed(&'static str, usize);

impl Display for Indexed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.0, self.1 + 1)
    }
}

/// Displays `A of B`. Unlike `format_args!`, it costs nothing until it is displayed.
#[derive(Clone, Copy)]
struct PartOf<A, B>(A, B);

impl<A: Display, B: Display> Display for PartOf<A, B> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} of {}", self.0, self.1)
    }
}
