//! Finds the variables whose initializers are large numeric tables, which are emitted as raw words.

use hashbrown::HashMap;
use spirant_ir::{GlobalKind, ProgramFeatures, Ty, Value};
use spirant_link::Symbol;
use spirant_passes::ProgramContext;

/// The number of elements in one chunk of a large array.
pub(crate) const CHUNK_LENGTH: u64 = 1 << 15;
/// A smaller variable keeps its type.
const MIN_TABLE_BYTES: u64 = 16 << 10;
/// The same for a variable that another module may import, because `spirv-link` compares their types.
const MIN_LINKED_TABLE_BYTES: u64 = 1 << 20;
/// A variable that is mostly `zeroinitializer` is smaller in its own type.
const MAX_BYTES_PER_EXPLICIT_BYTE: u64 = 4;

/// The memory image of an initializer, as `length` values of type `element`.
#[derive(Clone, Copy)]
pub(crate) struct Table {
    pub initializer: Value,
    pub element: Ty,
    pub length: u64,
}

impl Table {
    pub fn chunk_count(&self) -> u64 {
        self.length.div_ceil(CHUNK_LENGTH)
    }
}

pub(crate) fn find_tables(context: &ProgramContext) -> HashMap<Symbol, Table> {
    let mut tables = HashMap::new();
    for unit in context.units() {
        let pool = &unit.module.pool;
        for (id, global) in unit.module.all_globals() {
            let GlobalKind::Variable(variable) = global.kind else { continue };
            let (symbol, size) = (unit.symbol(id), pool.alloc_size(global.value_type));
            if size > MIN_TABLE_BYTES
                && (size > MIN_LINKED_TABLE_BYTES || context.has_kernels || !context.is_exported(symbol))
                && let Some(initializer) = variable.initializer.filter(|_| context.is_definition(symbol))
                && pool
                    .count_explicit_bytes(initializer)
                    .is_some_and(|count| count >= size / MAX_BYTES_PER_EXPLICIT_BYTE)
                && !pool.is_zero(initializer)
            {
                // A narrow atomic accesses the whole word that contains its operand.
                let is_padded = context.features.contains(ProgramFeatures::NARROW_ATOMICS) && !variable.constant;
                let size = if is_padded { size.next_multiple_of(4) } else { size };
                let (element, length) = if size.is_multiple_of(2) { (Ty::I16, size / 2) } else { (Ty::I8, size) };
                tables.insert(symbol, Table { initializer, element, length });
            }
        }
    }
    tables
}
