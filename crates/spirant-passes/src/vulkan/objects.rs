//! The objects that pointers address: allocas and variables.

use super::address_spaces::Spaces;
use super::{LocalSize, VulkanSymbol};
use crate::ProgramContext;
use crate::builtins::resolve_variable;
use hashbrown::HashMap;
use spirant_grammar::spirv::BuiltIn;
use spirant_ir::{Align, GlobalKind, Linkage, Result, Ty, bail};
use spirant_link::{Program, References, Symbol};

/// Offsets are signed 32-bit integers.
const MAX_OFFSET: u64 = i32::MAX as u64;
/// The size of the largest constant that is copied into the module. Drivers may copy it for each work-item.
const MAX_TABLE_BYTES: u64 = 1024;

/// A contiguous allocation.
#[derive(Clone, Copy)]
pub(super) struct Object {
    pub kind: ObjectKind,
    /// At least 1, so that addresses differ.
    pub size: u64,
    pub align: Align,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ObjectKind {
    Alloca,
    /// A builtin variable of `lanes` integers, which is copied to private memory.
    Builtin {
        variable: BuiltIn,
        lane: Ty,
        lanes: u64,
    },
    /// A variable in local memory, with its slot number if the host sets its size.
    Local {
        symbol: Symbol,
        slot: Option<u8>,
        is_zeroed: bool,
    },
    /// A variable in the data buffer. `is_table` allows a copy in the module.
    Data {
        symbol: Symbol,
        is_table: bool,
    },
    /// The push constants or the uniform buffer.
    Arguments(Symbol),
}

impl Object {
    /// Describes a resolved symbol. Returns `None` if its address is only a number, as that of a function is.
    pub fn from_symbol(context: &ProgramContext, symbol: Symbol) -> Result<Option<Self>> {
        let slot_align = Align::natural(LocalSize::SLOT_ALIGNMENT.into());
        let make_dynamic = |slot, align| {
            Ok(Some(Self { kind: ObjectKind::Local { symbol, slot: Some(slot), is_zeroed: false }, size: 1, align }))
        };
        let Some(global) = context.global(symbol) else {
            return match context.get_vulkan_symbol(symbol) {
                Some(VulkanSymbol::DynamicLocal(slot)) => make_dynamic(slot, slot_align),
                Some(VulkanSymbol::Array { .. }) => {
                    Ok(Some(Self { kind: ObjectKind::Arguments(symbol), size: 1, align: slot_align }))
                }
                _ => Ok(None),
            };
        };
        let GlobalKind::Variable(variable) = global.kind else { return Ok(None) };
        if let Some(memory) = context.dynamic_local_memory.filter(|memory| memory.symbol == symbol) {
            return make_dynamic(0, memory.align.max(slot_align));
        }
        let (module, id) = context.locate_module(symbol);
        let (pool, ty, name) = (&module.pool, global.value_type, || module.display_name(id));
        let builtin = resolve_variable(module.name(id)).transpose()?;
        let kind = match (builtin, variable.initializer.filter(|_| context.is_definition(symbol))) {
            (Some(variable), _) => {
                let (lane, lanes) = (pool.member(ty, 0).unwrap_or(ty), pool.member_count(ty).max(1));
                let is_uniform = lanes <= 4 && (1..lanes).all(|index| pool.member(ty, index) == Some(lane));
                if !matches!(lane, Ty::I8 | Ty::I16 | Ty::I32 | Ty::I64) || !is_uniform {
                    bail!(Invalid, "builtin variable @{}: expected 1 to 4 integers of one type", name());
                }
                ObjectKind::Builtin { variable, lane, lanes }
            }
            _ if context.is_undefined_weak(symbol) => return Ok(None),
            (_, None) => bail!(Link, "variable @{} is undefined, and a Vulkan module cannot import it", name()),
            _ if variable.thread_local => bail!(Unsupported, "variable @{} is thread_local", name()),
            _ if global.linkage == Linkage::Appending => {
                bail!(Unsupported, "variable @{} has appending linkage", name())
            }
            (_, Some(initializer)) if global.address_type == Ty::ptr(3) => {
                if !pool.is_zero(initializer) {
                    bail!(Unsupported, "variable @{} in local memory: expected a zero or undef initializer", name());
                }
                ObjectKind::Local { symbol, slot: None, is_zeroed: !pool.is_undefined(initializer) }
            }
            _ => {
                let is_table = variable.constant
                    && !variable.externally_initialized
                    && pool.alloc_size(ty) <= MAX_TABLE_BYTES
                    && context.collect_referenced_symbols(symbol)?.iter().all(|&target| context.is_function(target));
                ObjectKind::Data { symbol, is_table }
            }
        };
        let align = variable.align.unwrap_or_else(|| pool.preferred_align(ty));
        Ok(Some(Self { kind, size: pool.alloc_size(ty).max(1), align }))
    }

    pub fn space(&self) -> Spaces {
        match self.kind {
            ObjectKind::Alloca | ObjectKind::Builtin { .. } => Spaces::PRIVATE,
            ObjectKind::Local { .. } => Spaces::LOCAL,
            ObjectKind::Data { .. } | ObjectKind::Arguments(_) => Spaces::GLOBAL,
        }
    }

    /// The slot number of dynamic local memory.
    pub fn slot(&self) -> Option<u8> {
        if let ObjectKind::Local { slot, .. } = self.kind { slot } else { None }
    }

    pub fn is_zeroed(&self) -> bool {
        matches!(self.kind, ObjectKind::Local { is_zeroed: true, .. })
    }
}

/// Allocates `size` bytes at or after `end`. Returns their offset, and advances `end`.
pub(super) fn allocate_bytes(end: &mut u32, size: u64, align: Align) -> Result<u32> {
    let offset = align.pad((*end).into());
    let new_end = offset.saturating_add(size);
    if new_end > MAX_OFFSET {
        bail!(Limit, "expected at most {MAX_OFFSET} bytes of variables in one kind of memory, found {new_end}");
    }
    *end = new_end as u32;
    Ok(offset as u32)
}

/// For each variable in local memory, the only function that refers to it, or `None` if several do.
#[derive(Default)]
pub(crate) struct LocalVariableUsers {
    users: HashMap<Symbol, Option<Symbol>>,
    /// Whether a kernel has a local-memory argument.
    has_arguments: bool,
}

impl LocalVariableUsers {
    /// Records the variables that `user` refers to.
    pub fn add_references(&mut self, program: &Program, user: Symbol, references: &References) {
        let is_local = |&&symbol: &&Symbol| program.global(symbol).is_some_and(|it| it.address_type == Ty::ptr(3));
        if let Some(kernel) = program.global(user).filter(|global| global.is_kernel()) {
            let signature = program.locate_module(user).0.pool.signature(kernel.value_type);
            self.has_arguments |= signature.is_some_and(|(_, params, _)| params.contains(&Ty::ptr(3)));
        }
        for &variable in references.addresses.iter().filter(is_local) {
            self.users.entry(variable).and_modify(|sole_user| *sole_user = None).or_insert(Some(user));
        }
    }

    /// Whether the program has any local memory.
    pub(super) fn has_local_memory(&self) -> bool {
        self.has_arguments || !self.users.is_empty()
    }

    /// Whether no function but `function` refers to `variable`.
    pub(super) fn is_sole_user(&self, variable: Symbol, function: Symbol) -> bool {
        self.users.get(&variable).is_none_or(|&user| user == Some(function))
    }
}
