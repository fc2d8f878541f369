//! The value table, which maps the value ids of bitcode to operands.

use super::operands::get_entry;
use crate::assemble::TypedValue;
use spirant_ir::{Result, Value, error};

/// The values that are defined so far, by id.
pub(super) struct ValueTable<'i> {
    /// The values of the module while a function is read; otherwise empty.
    pub outer: &'i [TypedValue],
    /// The values of the current module or function, whose ids follow those of `outer`.
    pub inner: Vec<TypedValue>,
}

impl ValueTable<'_> {
    /// The id of the next value.
    #[inline]
    pub fn next_id(&self) -> u64 {
        (self.outer.len() + self.inner.len()) as u64
    }

    #[inline]
    pub fn get(&self, id: u64) -> Option<TypedValue> {
        match id.checked_sub(self.outer.len() as u64) {
            Some(index) => get_entry(&self.inner, index).copied(),
            None => Some(self.outer[id as usize]),
        }
    }

    /// The value with the id `next_id() - distance`.
    #[inline(always)]
    pub fn get_relative(&self, distance: u64) -> Option<TypedValue> {
        let index = (self.inner.len() as u64).wrapping_sub(distance);
        get_entry(&self.inner, index)
            .or_else(|| get_entry(self.outer, index.wrapping_add(self.outer.len() as u64)))
            .copied()
    }

    /// Converts a relative operand, which wraps modulo 2^32, to an id.
    #[inline]
    pub fn to_absolute(&self, distance: u64) -> u64 {
        (self.next_id().wrapping_sub(distance) as u32).into()
    }

    pub fn get_constant(&self, id: u64) -> Result<Value> {
        let constant = self.get(id).map(|entry| entry.value).filter(|value| value.is_constant());
        constant.ok_or_else(|| error!(Malformed, "value {id} is not a constant"))
    }
}
