//! The rules for constants. Each is checked once, after its operands, and to a bounded depth.

use super::{Checker, Indexed, PartOf};
use crate::{ArenaVec, Constant, Error, GlobalKind, Op, Result, Ty, Value, ValueKind, bail, limits};
use bumpalo::Bump;

/// The size of a constant as a tree, with aliases replaced by their aliasees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// It saturates.
    node_count: u32,
    depth: u8,
}

impl Extent {
    const LEAF: Self = Self { node_count: 1, depth: 0 };

    fn from_element_count(count: u64) -> Self {
        Self { node_count: count.clamp(1, u32::MAX.into()) as u32, depth: 1 }
    }
}

#[derive(Clone, Copy)]
enum VisitState {
    Unvisited,
    InProgress,
    Done(Extent),
}

/// A depth-first traversal of the constants that one pool added.
pub(super) struct ConstantVerifier<'c> {
    checker: &'c Checker<'c>,
    /// Indexed by constant. It stays empty until a constant has operands, which none has in most bodies.
    states: ArenaVec<'c, VisitState>,
    /// The total node count of the initializers so far.
    initializer_node_count: u64,
}

impl<'c> ConstantVerifier<'c> {
    pub fn new(checker: &'c Checker<'c>, arena: &'c Bump) -> Self {
        Self { checker, states: ArenaVec::new_in(arena), initializer_node_count: 0 }
    }

    /// Checks a constant that is not an initializer, unless it was checked as one.
    #[inline(always)]
    pub fn check_constant(&mut self, value: Value) -> Result<()> {
        self.visit_constant(value, 0, false).map(drop)
    }

    /// An initializer may have any size, but the output repeats every constant that the input shares.
    pub fn check_initializer(&mut self, value: Value) -> Result<()> {
        self.initializer_node_count += u64::from(self.visit_constant(value, 0, true)?.node_count);
        limits::REPEATED_NODES.check(self.initializer_node_count.saturating_sub(self.checker.pool.heap_bytes() as u64))
    }

    pub fn check_all(&mut self) -> Result<()> {
        let pool = self.checker.pool;
        (0..pool.constant_count())
            .try_for_each(|index| self.visit_own_constant(pool.own_constant(index), 0, false).map(drop))
    }

    /// Returns the error of the first invalid constant that an instruction uses, located at that instruction.
    #[cold]
    pub fn find_invalid_use(&mut self) -> Option<Error> {
        self.checker.insts.iter().find_map(|inst| {
            let mut constants = inst.args.iter().filter(|arg| arg.is_constant());
            constants.find_map(|&arg| self.check_constant(arg).err()).map(|error| error.at(inst.origin))
        })
    }

    /// Stores the extents of a module's constants, so that verifying a body need not traverse them again.
    pub fn save_extents(self) {
        let states = self.states.iter().zip(0..);
        let extents = states
            .filter_map(|(state, index)| if let VisitState::Done(it) = state { Some((index, *it)) } else { None });
        self.checker.pool.own.extents.get_or_init(|| extents.collect());
    }

    fn visit_constant(&mut self, value: Value, depth: u64, is_initializer: bool) -> Result<Extent> {
        let pool = self.checker.pool;
        let is_own = value.index() < pool.constant_count() && value == pool.own_constant(value.index());
        if is_own { self.visit_own_constant(value, depth, is_initializer) } else { self.get_module_extent(value) }
    }

    #[inline(always)]
    fn visit_own_constant(&mut self, value: Value, depth: u64, is_initializer: bool) -> Result<Extent> {
        let (checker, ty) = (self.checker, self.checker.pool.constant_type(value));
        match checker.pool.constant(value).expect("the handle is a constant") {
            Constant::Bits(_) | Constant::Wide(_) => {
                checker.check_type_class("number", ty, ty.bits() != 0 && !ty.is_vector(), "an integer or a float")?;
            }
            Constant::Zero | Constant::Undef | Constant::Poison if ty == Ty::TOKEN => {}
            // The placeholder result of a dropped call. No operand may have this type.
            Constant::Poison if ty == Ty::VOID => {}
            Constant::Zero | Constant::Undef | Constant::Poison => _ = checker.check_first_class("constant", ty)?,
            Constant::Data(bytes) => return checker.check_data(ty, bytes.len()).map(Extent::from_element_count),
            Constant::InlineAsm(_) | Constant::Unsupported(_) => {}
            Constant::Global(id)
                if checker.module.globals.get(id.index()).is_some_and(|global| {
                    global.address_type == ty && !matches!(global.kind, GlobalKind::Alias(_))
                }) => {}
            _ => return self.visit_composite(value, depth, is_initializer),
        }
        Ok(Extent::LEAF)
    }

    /// Visits a constant that has operands, or the address of an alias.
    #[inline(never)]
    fn visit_composite(&mut self, value: Value, depth: u64, is_initializer: bool) -> Result<Extent> {
        let (checker, index) = (self.checker, value.index());
        if self.states.is_empty() {
            self.states.resize(checker.pool.constant_count(), VisitState::Unvisited);
        }
        match std::mem::replace(&mut self.states[index], VisitState::InProgress) {
            VisitState::Unvisited => limits::CONSTANT_DEPTH.check(depth + 1)?,
            VisitState::InProgress => bail!(Invalid, "cyclic constant or alias definition"),
            done @ VisitState::Done(extent) => {
                self.states[index] = done;
                return Ok(extent);
            }
        }
        let constant = checker.pool.constant(value).expect("the handle is a constant");
        let operands = match &constant {
            Constant::Splat(lane) => std::slice::from_ref(lane),
            Constant::Aggregate(operands) | Constant::Expr { args: operands, .. } => operands,
            Constant::Global(id) => match checker.module.globals.get(id.index()).map(|global| &global.kind) {
                Some(GlobalKind::Alias(aliasee)) => std::slice::from_ref(aliasee),
                Some(_) => &[],
                None => bail!(Invalid, "constant refers to global {}, which does not exist", id.index()),
            },
            _ => &[],
        };
        let mut extent = Extent { node_count: operands.is_empty().into(), depth: 0 };
        for &operand in operands {
            let inner = self.visit_constant(operand, depth + 1, is_initializer)?;
            extent.node_count = extent.node_count.saturating_add(inner.node_count);
            extent.depth = extent.depth.max(inner.depth + 1);
        }
        if !(is_initializer && matches!(constant, Constant::Aggregate(_))) {
            limits::CONSTANT_NODES.check(extent.node_count.into())?;
        }
        limits::CONSTANT_DEPTH.check(extent.depth.into())?;
        self.states[index] = VisitState::Done(extent);
        checker.check_composite(checker.pool.constant_type(value), constant).map(|()| extent)
    }

    /// The extent of an operand that the pool did not add. It must be a constant of the module, which is verified.
    fn get_module_extent(&self, value: Value) -> Result<Extent> {
        let pool = &self.checker.module.pool;
        if !matches!(value.kind(), ValueKind::ModuleConstant(index) if index < pool.constant_count()) {
            bail!(Invalid, "operand of a constant: expected a constant, found {value:?}");
        }
        if let Some(Constant::Data(_)) = pool.constant(value) {
            return Ok(Extent::from_element_count(pool.member_count(pool.constant_type(value))));
        }
        let extents = pool.own.extents.get().map_or(&[][..], Vec::as_slice);
        let position = extents.binary_search_by_key(&value.index(), |entry| entry.0 as usize);
        Ok(position.map_or(Extent::LEAF, |position| extents[position].1))
    }
}

impl Checker<'_> {
    /// Checks a [`Constant::Data`] of `byte_count` bytes, and returns its element count.
    #[inline]
    fn check_data(&self, ty: Ty, byte_count: usize) -> Result<u64> {
        let Some((element, count)) = self.pool.data_shape(ty) else {
            return Err(self.type_error("constant data", ty, "an array or vector of 8-, 16-, 32- or 64-bit numbers"));
        };
        let expected = count.saturating_mul(u64::from(element.bits() / 8));
        if byte_count as u64 != expected {
            bail!(
                Invalid,
                "constant data of type {}: expected {expected} bytes, found {byte_count}",
                self.display_type(ty)
            );
        }
        Ok(count)
    }

    /// Checks a constant whose operands are verified.
    fn check_composite(&self, ty: Ty, constant: Constant) -> Result<()> {
        match constant {
            Constant::Splat(lane) => {
                self.check_type_class("splat", ty, ty.is_vector(), "a vector")?;
                self.check_type("splat element", self.type_of(lane), ty.scalar())
            }
            Constant::Aggregate(members) => {
                let is_valid = ty.is_vector() || self.pool.is_aggregate(ty);
                self.check_type_class("aggregate constant", ty, is_valid, "an array, struct or vector")?;
                let (expected, actual) = (self.pool.member_count(ty), members.len());
                if actual as u64 != expected {
                    bail!(
                        Invalid,
                        "constant of type {}: expected {expected} members, found {actual}",
                        self.display_type(ty)
                    );
                }
                members.iter().enumerate().try_for_each(|(index, &member)| {
                    let expected = self.pool.member(ty, index as u64).expect("the member count was checked");
                    self.check_type(PartOf(Indexed("member", index), "a constant"), self.type_of(member), expected)
                })
            }
            Constant::Global(id) => {
                let expected = self.module.global(id).address_type;
                if ty == expected {
                    Ok(())
                } else {
                    self.check_type(format!("@{}", self.module.display_name(id)), ty, expected)
                }
            }
            Constant::Expr { op, args, .. } if is_constant_operation(op) => {
                self.check_operation(&op, ty, args).map_err(|error| {
                    Error::format(error.kind(), format_args!("in a constant expression, {}", error.message()))
                })
            }
            _ => bail!(Invalid, "this operation cannot be a constant expression"),
        }
    }
}

/// Whether some version of LLVM has the operation as a constant expression.
fn is_constant_operation(op: Op) -> bool {
    use Op::*;
    matches!(op, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue)
}
