//! Gives equal constants one handle, as they have in bitcode. Later stages cache their results by handle, so without
//! this a text and its bitcode would translate to different bytes.

use super::symbols::clear_table;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use spirant_ir::{Pool, Ty, Value};
use std::hash::BuildHasher;

/// The constants of one body, or of all initializers.
#[derive(Default)]
pub(super) struct ConstantInterner {
    /// Scalars of up to 64 bits, which are most constants and are looked up before they are added to the pool.
    scalars: HashMap<(Ty, u64), Value>,
    /// Each other constant with its hash, so that growing the table reads no constant.
    others: HashTable<(Value, u32)>,
    hasher: DefaultHashBuilder,
}

impl ConstantInterner {
    /// Returns the bytes of the tables, doubled to allow for their next growth.
    pub fn peak_bytes(&self) -> usize {
        2 * (self.scalars.allocation_size() + self.others.allocation_size())
    }

    pub fn clear(&mut self) {
        if self.scalars.capacity() > super::symbols::MAX_RETAINED_CAPACITY {
            self.scalars = HashMap::new();
        }
        self.scalars.clear();
        clear_table(&mut self.others);
    }

    /// Returns the constant of the scalar type `ty`, which has at most 64 bits, with the low bits of `bits`.
    #[inline]
    pub fn intern_scalar(&mut self, pool: &mut Pool, ty: Ty, bits: u64) -> Value {
        let bits = bits & u64::MAX >> (64 - ty.bits());
        *self.scalars.entry((ty, bits)).or_insert_with(|| pool.bits(ty, bits))
    }

    /// Returns the first constant that equals `value`, whose operands are interned. A duplicate is removed from `pool`.
    #[inline]
    pub fn intern_constant(&mut self, pool: &mut Pool, value: Value) -> Value {
        let first = match pool.as_bits(value) {
            Some(bits) => *self.scalars.entry((pool.constant_type(value), bits)).or_insert(value),
            None => self.intern_other(pool, value),
        };
        if first != value {
            pool.pop_constant(value);
        }
        first
    }

    fn intern_other(&mut self, pool: &Pool, value: Value) -> Value {
        let get_key = |value| (pool.constant_type(value), pool.constant(value));
        let key = get_key(value);
        let entry = (value, self.hasher.hash_one(key) as u32);
        let widen_hash = |&(_, hash): &(Value, u32)| u64::from(hash) << 32 | u64::from(hash);
        let is_equal = |&(other, hash): &(Value, u32)| hash == entry.1 && get_key(other) == key;
        self.others.entry(widen_hash(&entry), is_equal, widen_hash).or_insert(entry).get().0
    }
}
