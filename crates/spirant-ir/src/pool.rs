//! The tables of types and constants, and the pool through which they are read and extended.

use crate::constant::ConstantTable;
use crate::types::TypeTable;
use crate::verify::Extent;
use crate::{DataLayout, MemoryBudget, Result};
use std::sync::OnceLock;

/// Storage for types and constants: a module's, or what one thread adds to a module's.
#[derive(Debug, Default)]
pub struct Tables {
    pub(crate) types: TypeTable,
    pub(crate) constants: ConstantTable,
    layout: DataLayout,
    /// For a verified module: the index and extent of each constant that has operands.
    pub(crate) extents: OnceLock<Vec<(u32, Extent)>>,
}

impl Tables {
    /// The memory that the tables hold.
    pub fn heap_bytes(&self) -> usize {
        let extents = self.extents.get().map_or(0, |extents| size_of_val(extents.as_slice()));
        self.types.heap_bytes() + self.constants.heap_bytes() + extents
    }
}

/// Types and constants. A root pool builds a module's tables; an overlay reads those and adds its own, so that any
/// number of threads can work on one module.
#[derive(Debug, Default)]
pub struct Pool<'m> {
    pub(crate) parent: Option<&'m Tables>,
    pub(crate) own: Tables,
    /// The memory that the pool, and whatever is being built with it, may take. An overlay starts with no limit.
    pub budget: MemoryBudget,
}

impl Pool<'static> {
    /// An empty overlay on this root pool, which reuses the memory of `spare`.
    pub fn overlay(&self, mut spare: Tables) -> Pool<'_> {
        spare.types.clear();
        spare.constants.clear();
        Pool { parent: Some(&self.own), own: spare, budget: MemoryBudget::default() }
    }

    /// Sets the data layout of a root pool, and recomputes the layout of its types.
    pub fn set_layout(&mut self, layout: DataLayout) -> Result<()> {
        self.own.layout = layout;
        self.recompute_layouts()
    }
}

impl Pool<'_> {
    /// The memory of an overlay, for the next one.
    pub fn into_tables(self) -> Tables {
        self.own
    }

    /// Removes the constants that an overlay added. Its types stay.
    pub fn clear_constants(&mut self) {
        self.own.constants.clear();
    }

    /// The memory that this pool holds, its parent's excluded.
    pub fn heap_bytes(&self) -> usize {
        self.own.heap_bytes()
    }

    /// The module's data layout.
    #[inline]
    pub fn layout(&self) -> &DataLayout {
        &self.tables(false).layout
    }

    #[inline]
    pub(crate) fn tables(&self, local: bool) -> &Tables {
        match self.parent {
            Some(parent) if !local => parent,
            _ => &self.own,
        }
    }
}
