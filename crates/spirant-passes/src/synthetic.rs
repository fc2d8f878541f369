//! Symbols of the output that no input has. They are numbered after the program's globals.

use crate::vulkan::VulkanSymbol;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use spirant_ir::Ty;
use spirant_link::{Role, Symbol};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A symbol that the translator creates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SyntheticSymbol {
    /// A SPIR-V `BuiltIn` variable of a scalar or vector type.
    BuiltinVariable(u32, Ty),
    /// The chunk with this index of the initializer of a large table.
    TableChunk(Symbol, u32),
    /// A copy in constant memory of a string literal, for `printf`.
    ConstantString(Symbol),
    /// A variable or constant of the Vulkan target.
    Vulkan(VulkanSymbol),
    /// The entry point for a function. SPIR-V forbids calling or exporting an entry point.
    EntryPoint(Symbol, Role),
    /// A function with the declared signature that calls one which takes a trap flag.
    Forwarder(Symbol),
    /// The target of pointers to a function whose ABI differs from that of indirect calls, which have no attributes.
    Thunk(Symbol),
    /// The export of an alias of `callee`.
    #[allow(missing_docs)]
    Alias { callee: Symbol, alias: Symbol },
    /// A function that calls one of the address-taken functions of the same type as `prototype`.
    #[allow(missing_docs)]
    Dispatcher { prototype: Symbol, vtable_slot: Option<u32> },
}

impl SyntheticSymbol {
    /// The function whose type and unit a synthetic function has; `None` for any other symbol.
    pub fn prototype(self) -> Option<Symbol> {
        match self {
            Self::BuiltinVariable(..) | Self::TableChunk(..) | Self::ConstantString(_) | Self::Vulkan(_) => None,
            Self::EntryPoint(prototype, _) | Self::Dispatcher { prototype, .. } => Some(prototype),
            Self::Forwarder(callee) | Self::Thunk(callee) | Self::Alias { callee, .. } => Some(callee),
        }
    }
}

/// Interns synthetic symbols. Threads add them in any order, which does not affect the output, because ids are
/// assigned in order of first use.
pub struct SyntheticSymbols {
    first_symbol: u32,
    symbols: Mutex<IndexSet<SyntheticSymbol, FixedState>>,
}

impl SyntheticSymbols {
    /// An empty table for a program with `global_count` globals.
    pub fn new(global_count: usize) -> Self {
        Self { first_symbol: global_count as u32, symbols: Mutex::default() }
    }

    /// Returns the symbol of `synthetic`.
    pub fn intern(&self, synthetic: SyntheticSymbol) -> Symbol {
        Symbol(self.first_symbol + self.lock().insert_full(synthetic).0 as u32)
    }

    /// Returns what `symbol` is; `None` for a global.
    #[inline]
    pub fn get(&self, symbol: Symbol) -> Option<SyntheticSymbol> {
        let index = symbol.0.checked_sub(self.first_symbol)?;
        self.lock().get_index(index as usize).copied()
    }

    fn lock(&self) -> MutexGuard<'_, IndexSet<SyntheticSymbol, FixedState>> {
        self.symbols.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
